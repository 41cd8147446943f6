package dev.docket.proof;

/**
 * Ends a check at a finding past which nothing can be judged. It is no fault, so it has no stack.
 */
public final class Damage extends RuntimeException {
  private final Finding finding;

  public Damage(Finding finding) {
    super(finding.describe(), null, false, false);
    this.finding = finding;
  }

  public Finding finding() {
    return finding;
  }
}

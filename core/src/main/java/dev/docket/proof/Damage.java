package dev.docket.proof;

/**
 * Ends a verification at a finding after which nothing more can be checked. It signals no defect,
 * so it has no stack trace.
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

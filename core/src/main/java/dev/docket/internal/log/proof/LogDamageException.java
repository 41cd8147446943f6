package dev.docket.internal.log.proof;

import dev.docket.proof.Finding;

/**
 * Ends a verification at a finding after which nothing more can be checked. It signals no defect,
 * so it has no stack trace.
 */
public final class LogDamageException extends RuntimeException {
  private final Finding finding;

  public LogDamageException(Finding finding) {
    super(finding.describe(), null, false, false);
    this.finding = finding;
  }

  public Finding finding() {
    return finding;
  }
}

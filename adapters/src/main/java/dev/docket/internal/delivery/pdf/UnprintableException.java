package dev.docket.internal.delivery.pdf;

/** A document cannot be printed faithfully, or within the limits. The message holds no value. */
public final class UnprintableException extends RuntimeException {
  private final String code;

  UnprintableException(String code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  static UnprintableException tooLarge(String limit) {
    return new UnprintableException("DOCUMENT_TOO_LARGE", "A PDF has at most " + limit + ".");
  }

  public String code() {
    return code;
  }
}

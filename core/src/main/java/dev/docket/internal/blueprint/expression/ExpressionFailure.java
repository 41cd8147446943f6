package dev.docket.internal.blueprint.expression;

/**
 * Thrown when an expression has no value, as after an absent field or a division by zero. The
 * message names the cause, and never includes a value, which may be confidential.
 */
public final class ExpressionFailure extends RuntimeException {
  private final boolean absentField;
  private final boolean erasedField;

  public ExpressionFailure(String cause) {
    this(cause, false, false);
  }

  public ExpressionFailure(String cause, boolean absentField, boolean erasedField) {
    super(cause, null, false, false);
    this.absentField = absentField;
    this.erasedField = erasedField;
  }

  /** The same failure, with words before its cause that say where it arose. */
  public ExpressionFailure prefixed(String words) {
    return new ExpressionFailure(words + getMessage(), absentField, erasedField);
  }

  /** Whether the cause is a declared field that has no value. */
  public boolean isAbsentField() {
    return absentField;
  }

  /** Whether the cause is a personal field whose value was erased. */
  public boolean isErasedField() {
    return erasedField;
  }
}

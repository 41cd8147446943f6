package dev.docket.expression;

/**
 * An expression has no value: an absent field, a division by zero. The message names the cause and
 * holds no value.
 */
public final class ExpressionFailure extends RuntimeException {
  private final boolean absentField;

  public ExpressionFailure(String cause) {
    this(cause, false);
  }

  ExpressionFailure(String cause, boolean absentField) {
    super(cause, null, false, false);
    this.absentField = absentField;
  }

  /** Whether the cause is a declared field that has no value. */
  public boolean isAbsentField() {
    return absentField;
  }
}

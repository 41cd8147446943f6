package dev.docket.expression;

/**
 * An expression has no value: an absent field, a division by zero. The message names the cause and
 * holds no value.
 */
public final class ExpressionFailure extends RuntimeException {
  public ExpressionFailure(String cause) {
    super(cause, null, false, false);
  }
}

package dev.docket.internal.json;

/**
 * Thrown for a value that its type does not accept. The message completes a sentence about the
 * value ("must be text") and never includes the value, which may be confidential.
 */
public final class InvalidValue extends RuntimeException {
  public InvalidValue(String rule) {
    super(rule, null, false, false);
  }
}

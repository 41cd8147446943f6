package dev.docket.error;

/** Docket cannot start as configured. The message is one line that tells the operator why. */
public final class StartupException extends RuntimeException {
  public StartupException(String message) {
    super(message);
  }

  public StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}

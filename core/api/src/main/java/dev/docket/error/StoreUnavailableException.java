package dev.docket.error;

import org.jspecify.annotations.Nullable;

/**
 * The store failed for a reason that is not the request's and may be temporary, such as a lost
 * connection or a full disk.
 */
public final class StoreUnavailableException extends RuntimeException {
  public StoreUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

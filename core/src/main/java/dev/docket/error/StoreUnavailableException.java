package dev.docket.error;

import org.jspecify.annotations.Nullable;

/**
 * The storage adapter's word for a fault that is not the request's doing and may pass: a lost
 * connection, a full disk.
 */
public final class StoreUnavailableException extends RuntimeException {
  public StoreUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

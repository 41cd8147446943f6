package dev.docket.identity;

import dev.docket.port.Capabilities;

/**
 * The identity port: turns a bearer token into a verified caller. Safe to share between threads.
 */
public interface IdentityProvider {
  /**
   * Refuses with {@code UNAUTHENTICATED} unless the token is sound, and with {@code
   * ADAPTER_UNAVAILABLE} if that cannot be told now.
   */
  Caller verify(String token);

  Capabilities capabilities();
}

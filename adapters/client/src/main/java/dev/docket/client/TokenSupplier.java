package dev.docket.client;

import dev.docket.identity.Actor;
import dev.docket.internal.remote.TokenSigner;

/**
 * Gives the bearer token for a request's actor. It is asked before each attempt, on any thread, so
 * it should cache tokens that are costly to get. The server refuses a token of any other actor.
 */
@FunctionalInterface
public interface TokenSupplier {
  String tokenFor(Actor actor);

  /**
   * Signs short-lived tokens with the server's {@code docket.jwt.secret}. The application then
   * vouches for its actors, as one that embeds Docket does.
   */
  static TokenSupplier signingWith(String secret) {
    return new TokenSigner(secret)::sign;
  }
}

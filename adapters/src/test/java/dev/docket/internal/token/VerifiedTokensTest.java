package dev.docket.internal.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import java.time.Instant;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class VerifiedTokensTest {
  private static final Function<String, Caller> REFUSING =
      token -> {
        throw ClaimsReader.refusal("is refused");
      };

  private final VerifiedTokens tokens = new VerifiedTokens();

  @Test
  void eachTokenHasItsOwnCaller() {
    for (String token : new String[] {"ann", "bob", "ann"}) {
      assertThat(tokens.caller(token, validUntil(Instant.MAX)).actor().id()).isEqualTo(token);
    }
    assertThatThrownBy(() -> tokens.caller("Ann", REFUSING)).hasMessageContaining("is refused");
  }

  @Test
  void aTokenThatHasExpiredSinceIsVerifiedAgain() {
    tokens.caller("ann", validUntil(Instant.EPOCH));

    assertThatThrownBy(() -> tokens.caller("ann", REFUSING)).hasMessageContaining("is refused");
  }

  @Test
  void aForgottenTokenIsVerifiedAgain() {
    tokens.caller("ann", validUntil(Instant.MAX));
    tokens.forget();

    assertThatThrownBy(() -> tokens.caller("ann", REFUSING)).hasMessageContaining("is refused");
  }

  private static Function<String, Caller> validUntil(Instant expiry) {
    return token -> new Caller(Actor.of(token, "acme"), expiry);
  }
}

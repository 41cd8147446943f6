package dev.docket.internal.token;

import static dev.docket.internal.token.MockIssuer.sign;
import static dev.docket.internal.token.SharedKeyIdentityProviderTest.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.fixtures.conformance.IdentityConformance;
import dev.docket.identity.Actor;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.json.Json;
import dev.docket.token.TokenSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class OidcIdentityProviderTest extends IdentityConformance {
  private static final String SECRET = "s".repeat(32);
  private static RSAKey first;
  private static RSAKey second;

  private MockIssuer server;
  private String issuer;
  private IdentityProvider identity;

  @Override
  protected IdentityProvider adapter() {
    return identity;
  }

  @Override
  protected String token(Actor actor, Instant expiresAt) throws Exception {
    return sign(SharedKeyIdentityProviderTest.claims(claims(), actor, expiresAt), first);
  }

  @BeforeAll
  static void makeKeys() throws Exception {
    first = new RSAKeyGenerator(2048).keyID("first").generate();
    second = new RSAKeyGenerator(2048).keyID("second").generate();
  }

  @BeforeEach
  void serveAnIssuer() throws IOException {
    server = new MockIssuer("/realm", first);
    issuer = server.url();
    identity = provider(issuer, "docket");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aTokenNeedsThisIssuerAndAudience() throws Exception {
    ObjectNode several = claims().set("aud", Json.array().add("other").add("docket"));
    assertThat(identity.verify(sign(claims(), first)).actor().id()).isEqualTo("ann");
    assertThat(identity.verify(sign(several, first)).actor().id()).isEqualTo("ann");
    assertRefused(identity, sign(claims().put("aud", "other"), first), "another audience");
    assertRefused(identity, sign(claims().without("aud"), first), "another audience");
    assertRefused(identity, sign(claims().put("iss", issuer + "2"), first), "another issuer");
    assertRefused(identity, sign(claims().without("exp"), first), "'exp'");
  }

  @Test
  void theSharedSecretIsNeverAFallback() throws Exception {
    assertRefused(
        identity,
        SharedKeyIdentityProviderTest.sign(claims(), JWSAlgorithm.HS256, SECRET),
        "not signed with a key");
  }

  @Test
  void aRotatedKeyIsFetched() throws Exception {
    String earlier = sign(claims(), first);
    identity.verify(earlier);
    server.publish(second);
    assertThat(identity.verify(sign(claims(), second)).actor().id()).isEqualTo("ann");
    assertRefused(identity, earlier, "not signed with a key");
  }

  @Test
  void unknownKeysDoNotFloodTheIssuer() throws Exception {
    String token = sign(claims(), second);
    for (int i = 0; i < 20; i++) {
      assertRefused(identity, token, "not signed with a key");
    }
    assertThat(server.keyFetches()).isLessThan(5);
  }

  @Test
  void anIssuerThatIsDownIsNotTheCallersFault() throws Exception {
    server.close();
    String token = sign(claims(), first);
    for (int i = 0; i < 5; i++) {
      assertThatThrownBy(() -> identity.verify(token))
          .isInstanceOfSatisfying(
              RefusedException.class,
              refused -> assertThat(refused.problem().status()).isEqualTo(503));
    }
  }

  @Test
  void settingsThatCannotWorkStopTheStart() {
    assertNoStart(issuer, null, "together");
    assertNoStart(null, "docket", "together");
    assertNoStart("", "docket", "https");
    assertNoStart(issuer.replace("http:", "ftp:"), "docket", "https");
    assertNoStart(issuer + "/", "docket", "calls itself");
    assertNoStart(issuer + "/other", "docket", "has no configuration");
  }

  private static void assertNoStart(String issuer, String audience, String cause) {
    assertThatThrownBy(() -> provider(issuer, audience))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(cause);
  }

  private static IdentityProvider provider(String issuer, String audience) {
    return IdentityProviders.create(
        new TokenSettings(issuer, audience == null ? null : List.of(audience), SECRET, null),
        Path.of("unused"),
        null);
  }

  private ObjectNode claims() {
    return SharedKeyIdentityProviderTest.claims().put("iss", issuer).put("aud", "docket");
  }
}

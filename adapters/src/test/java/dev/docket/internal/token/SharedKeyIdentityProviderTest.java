package dev.docket.internal.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.PlainObject;
import com.nimbusds.jose.crypto.MACSigner;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.fixtures.conformance.IdentityConformance;
import dev.docket.identity.Actor;
import dev.docket.identity.Caller;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.json.Json;
import dev.docket.token.ClaimPointers;
import dev.docket.token.TokenSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class SharedKeyIdentityProviderTest extends IdentityConformance {
  private static final String SECRET = "é".repeat(32);
  private static final Instant EXPIRY = Instant.parse("2999-01-01T00:00:00Z");

  private final IdentityProvider identity = provider(null);

  @Override
  protected IdentityProvider adapter() {
    return identity;
  }

  @Override
  protected String token(Actor actor, Instant expiresAt) throws Exception {
    return sign(claims(claims(), actor, expiresAt));
  }

  static ObjectNode claims(ObjectNode base, Actor actor, Instant expiresAt) {
    return base.put("sub", actor.id())
        .put("tenant", actor.tenant())
        .put("exp", expiresAt.getEpochSecond())
        .set("roles", Json.tree(actor.roles()))
        .set("attrs", Json.tree(actor.attrs()));
  }

  @Test
  void aTokensClaimsBecomeTheCaller() throws Exception {
    ObjectNode claims =
        claims().set("attrs", Json.parse("{\"desk\": 7, \"vip\": true, \"town\": \"Ås\"}"));
    var attrs = Map.of("desk", "7", "vip", "true", "town", "Ås");
    assertThat(identity.verify(sign(claims)))
        .isEqualTo(new Caller(new Actor("ann", "acme", List.of("a"), attrs), EXPIRY));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exp    |                         | 'exp'
          exp    | "soon"                  | 'exp'
          exp    | 1e400                   | 'exp'
          exp    | 1000                    | has expired
          nbf    | 32000000000             | not valid yet
          sub    |                         | 'sub'
          sub    | 7                       | 'sub'
          sub    | "a\\nb"                 | 'sub'
          sub    | "docket:system"         | docket:system
          roles  | {"a": true}             | 'roles'
          roles  | ["a", 1]                | 'roles'
          roles  | "a docket:system"       | docket:system
          roles  | ["a", "docket:system"]  | docket:system
          tenant |                         | 'tenant'
          tenant | ""                      | 'tenant'
          attrs  | {"a": []}               | 'attrs'
          """)
  void aMissingOrWrongClaimIsNamed(String claim, String value, String cause) throws Exception {
    ObjectNode claims =
        value == null ? claims().without(claim) : claims().set(claim, Json.parse(value));
    assertRefused(identity, sign(claims), cause);
  }

  @Test
  void rolesMayBeOneTextOrAbsent() throws Exception {
    assertThat(identity.verify(sign(claims().put("roles", " a  b"))).actor().roles())
        .containsExactly("a", "b");
    assertThat(identity.verify(sign(claims().without("roles"))).actor().roles()).isEmpty();
    assertThat(identity.verify(sign(claims().putNull("roles"))).actor().roles()).isEmpty();
  }

  @Test
  void aTokenIsSignedAndReadWhereThePointersSay() {
    var pointers = new ClaimPointers("/oid", "/a~1b/roles", "/orgs/0", "/a~1b/more", null);
    IdentityProvider moved =
        IdentityProviders.create(
            new TokenSettings(null, null, SECRET, pointers), Path.of("unused"), null);
    var ann = new Actor("ann", "acme", List.of("a"), Map.of("desk", "7"));
    Instant soon = Instant.now().plusSeconds(600);
    assertThat(moved.verify(SharedKey.of(SECRET).sign(ann, soon, pointers)).actor()).isEqualTo(ann);
    assertRefused(moved, SharedKey.of(SECRET).sign(ann, soon), "'oid'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "realm_access.roles", "/a~b", "/https://example.com/roles"})
  void aMalformedPointerStopsTheStart(String pointer) {
    assertThatThrownBy(() -> new ClaimPointers(null, pointer, null, null, null))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("docket.jwt.claims.roles is '" + pointer + "'");
  }

  @Test
  void onlyHs256WithTheKeyIsTrusted() throws Exception {
    assertRefused(
        identity, sign(claims(), JWSAlgorithm.HS256, "x".repeat(32)), "not signed with a key");
    assertRefused(identity, sign(claims(), JWSAlgorithm.HS512, SECRET), "not signed with a key");
    assertRefused(
        identity,
        new PlainObject(new Payload(claims().toString())).serialize(),
        "not a signed JWT");
    for (String junk : List.of("", "a.b.c", "..", "bnVsbA.e30.e30", "W10.e30.e30")) {
      assertRefused(identity, junk, "not a signed JWT");
    }
  }

  @Test
  void theOnlyTenantNeedNotBeNamedAndNoOtherIsServed() throws Exception {
    IdentityProvider single = provider("solo");
    assertThat(single.verify(sign(claims().without("tenant"))).actor().tenant()).isEqualTo("solo");
    assertRefused(single, sign(claims()), "does not serve");
  }

  @Test
  void aShortSecretStopsTheStartWithoutBeingShown() {
    assertThatThrownBy(() -> SharedKey.of("hunter2"))
        .isInstanceOf(StartupException.class)
        .hasMessage("DOCKET_JWT_SECRET has 7 bytes, and needs at least 32.");
  }

  @Test
  void racingFirstStartsAgreeOnOneKeyThatOnlyItsOwnerReads(@TempDir Path data) throws Exception {
    Callable<String> start = () -> SharedKey.inFolder(data).sign(Actor.of("a", "t"), EXPIRY);
    var threads = Executors.newCachedThreadPool();
    List<Future<String>> tokens = threads.invokeAll(Collections.nCopies(8, start));
    threads.shutdown();

    assertThat(tokens).map(Future::get).containsOnly(start.call());
    assertThat(data.toFile().list()).containsExactly("jwt.key");
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve("jwt.key"))))
        .isEqualTo("rw-------");
  }

  static ObjectNode claims() {
    return Json.object()
        .put("sub", "ann")
        .put("tenant", "acme")
        .put("exp", EXPIRY.getEpochSecond())
        .set("roles", Json.array().add("a"));
  }

  static String sign(ObjectNode claims, JWSAlgorithm algorithm, String secret) throws Exception {
    var token = new JWSObject(new JWSHeader(algorithm), new Payload(claims.toString()));
    token.sign(new MACSigner(secret));
    return token.serialize();
  }

  static void assertRefused(IdentityProvider identity, String token, String cause) {
    assertThatThrownBy(() -> identity.verify(token))
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.problem().code()).isEqualTo("UNAUTHENTICATED"));
  }

  private static String sign(ObjectNode claims) throws Exception {
    return sign(claims, JWSAlgorithm.HS256, SECRET);
  }

  private static IdentityProvider provider(String onlyTenant) {
    return IdentityProviders.create(
        new TokenSettings(null, null, SECRET, null), Path.of("unused"), onlyTenant);
  }
}

package dev.docket.internal.token;

import static dev.docket.internal.token.SharedKeyIdentityProviderTest.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.docket.identity.Actor;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.json.Json;
import dev.docket.spring.DocketProperties;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import tools.jackson.databind.node.ObjectNode;

/** Applies the manual's recipes as they are printed, with only the issuer's host replaced. */
class ProviderRecipesTest {
  private static RSAKey key;

  private MockIssuer issuer;
  private IdentityProvider identity;

  @BeforeAll
  static void makeKey() throws Exception {
    key = new RSAKeyGenerator(2048).keyID("signing").keyUse(KeyUse.SIGNATURE).generate();
  }

  @AfterEach
  void stop() {
    issuer.close();
  }

  @Test
  void keycloak() throws Exception {
    JWK forEncryption =
        new RSAKey.Builder(key)
            .keyID("other")
            .keyUse(KeyUse.ENCRYPTION)
            .algorithm(JWEAlgorithm.RSA_OAEP_256)
            .build();
    follow("/realms/", forEncryption, withAlgorithm());
    ObjectNode token =
        claims(
            """
            {"aud": "account", "sub": "5f0c", "typ": "Bearer", "azp": "shop", "acr": "1",
             "realm_access": {"roles": ["offline_access", "teller"]},
             "resource_access": {"account": {"roles": ["view-profile"]}},
             "scope": "openid email profile", "preferred_username": "ann"}""");
    assertThat(actor(token)).isEqualTo(Actor.of("5f0c", "acme", "offline_access", "teller"));
    refused(token.deepCopy().put("typ", "ID").put("aud", "shop"), "ID token");
    refused(token.put("azp", "wiki"), "another audience");
  }

  @Test
  void auth0() throws Exception {
    follow("auth0.com", withAlgorithm());
    ObjectNode token =
        claims(
            """
            {"sub": "auth0|64b7", "azp": "Xy12", "scope": "openid docket:admin", "permissions": ["teller"],
             "aud": ["https://shop.example.com", "https://acme.eu.auth0.com/userinfo"]}""");
    assertThat(actor(token)).isEqualTo(Actor.of("auth0|64b7", "acme", "teller"));
    var rfc9068 = new JWSHeader.Builder(JWSAlgorithm.RS256).type(new JOSEObjectType("at+jwt"));
    assertThat(identity.verify(MockIssuer.sign(token, key, rfc9068)).actor())
        .isEqualTo(actor(token));
    assertThat(actor(token.without("permissions")).roles()).isEmpty();
    refused(token.put("aud", "Xy12"), "another audience");
  }

  @Test
  void cognito() throws Exception {
    follow("cognito-idp", withAlgorithm());
    ObjectNode token =
        claims(
            """
            {"sub": "9d2e", "cognito:groups": ["teller"], "version": 2, "token_use": "access",
             "client_id": "4k9example7client2id", "scope": "openid", "username": "ann"}""");
    assertThat(actor(token)).isEqualTo(Actor.of("9d2e", "acme", "teller"));
    assertThat(actor(token.without("cognito:groups")).roles()).isEmpty();
    refused(token.deepCopy().put("client_id", "another"), "another audience");
    refused(token.deepCopy().put("aud", "https://another.example.com"), "another audience");
    refused(token.without("token_use"), "another audience");
  }

  @Test
  void entraVersion1() throws Exception {
    follow("sts.windows.net", asEntraPublishesIt());
    ObjectNode token =
        claims(
            """
            {"aud": "api://shop", "oid": "0b1c", "sub": "pairwise", "roles": ["teller"], "scp": "access",
             "tid": "11111111-2222-3333-4444-555555555555", "ver": "1.0"}""");
    assertThat(actor(token)).isEqualTo(Actor.of("0b1c", "acme", "teller"));
    var thumbprinted =
        new JWSHeader.Builder(
            JWSHeader.parse(
                Map.<String, Object>of("alg", "RS256", "typ", "JWT", "x5t", key.getKeyID())));
    assertThat(identity.verify(MockIssuer.sign(token, key, thumbprinted)).actor())
        .isEqualTo(actor(token));
    refused(token.put("iss", issuer.url().replace("5555/", "5556/")), "another issuer");
  }

  @Test
  void entraVersion2() throws Exception {
    follow("login.microsoftonline.com", asEntraPublishesIt());
    ObjectNode token =
        claims(
            """
            {"aud": "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee", "oid": "0b1c", "sub": "pairwise",
             "scp": "access", "tid": "11111111-2222-3333-4444-555555555555", "ver": "2.0"}""");
    assertThat(actor(token)).isEqualTo(Actor.of("0b1c", "acme"));
  }

  private static JWK withAlgorithm() {
    return new RSAKey.Builder(key).algorithm(JWSAlgorithm.RS256).build();
  }

  /** With no algorithm, and with a thumbprint. */
  private static JWK asEntraPublishesIt() throws Exception {
    var members = key.toJSONObject();
    members.put("x5t", key.getKeyID());
    return JWK.parse(members);
  }

  private void follow(String partOfIssuer, JWK... published) throws Exception {
    String page =
        Files.readString(Path.of(System.getProperty("docket.root"), "docs/operate/identity.md"));
    String recipe =
        Pattern.compile("(?s)```properties\n(.*?)```")
            .matcher(page)
            .results()
            .map(block -> block.group(1))
            .filter(block -> block.contains(partOfIssuer))
            .findFirst()
            .orElseThrow();
    var settings = new Properties();
    settings.load(new StringReader(recipe));
    issuer =
        new MockIssuer(URI.create(settings.getProperty("docket.jwt.issuer")).getPath(), published);
    settings.setProperty("docket.jwt.issuer", issuer.url());
    DocketProperties bound =
        new Binder(new MapConfigurationPropertySource(settings))
            .bind("docket", DocketProperties.class)
            .get();
    identity = IdentityProviders.create(bound.jwt(), Path.of("unused"), bound.tenant());
  }

  private ObjectNode claims(String json) {
    long now = Instant.now().getEpochSecond();
    return ((ObjectNode) Json.parse(json))
        .put("iss", issuer.url())
        .put("iat", now)
        .put("exp", now + 600);
  }

  private Actor actor(ObjectNode claims) throws Exception {
    return identity.verify(MockIssuer.sign(claims, key)).actor();
  }

  private void refused(ObjectNode claims, String cause) throws Exception {
    assertRefused(identity, MockIssuer.sign(claims, key), cause);
  }
}

package dev.docket.internal.token;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.Resource;
import dev.docket.error.StartupException;
import dev.docket.identity.Caller;
import dev.docket.identity.IdentityProvider;
import dev.docket.internal.json.Json;
import dev.docket.port.Capabilities;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Accepts tokens that an OpenID Connect issuer signed for an audience with a published key. */
public record OidcIdentityProvider(
    String issuer,
    List<String> audience,
    SignatureVerifier signatures,
    ClaimsReader claims,
    VerifiedTokens verified,
    JsonNode document)
    implements IdentityProvider {
  private static final int TIMEOUT_MS = 5_000;
  private static final int MAX_DOCUMENT_BYTES = 1 << 20;

  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");
  private static final Set<JWSAlgorithm> ALGORITHMS =
      Set.of(
          JWSAlgorithm.RS256,
          JWSAlgorithm.RS384,
          JWSAlgorithm.RS512,
          JWSAlgorithm.PS256,
          JWSAlgorithm.PS384,
          JWSAlgorithm.PS512,
          JWSAlgorithm.ES256,
          JWSAlgorithm.ES384,
          JWSAlgorithm.ES512);

  /** Where a browser signs in, and where it then trades its code for a token. */
  public record Endpoints(URI authorization, URI token) {}

  /** Asks the issuer where its keys are. Throws {@link StartupException} if it does not say. */
  static OidcIdentityProvider discover(String issuer, List<String> audience, ClaimsReader claims) {
    var retriever = new DefaultResourceRetriever(TIMEOUT_MS, TIMEOUT_MS, MAX_DOCUMENT_BYTES);
    URL discovery =
        secureUrl(
            issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration",
            "docket.jwt.issuer");
    JsonNode document;
    try {
      document = Json.parse(retriever.retrieveResource(discovery).getContent());
    } catch (IOException | JacksonException failure) {
      throw new StartupException(
          "The issuer has no configuration at %s (%s)."
              .formatted(discovery, failure.getClass().getSimpleName()),
          failure);
    }
    if (!equalsText(document.path("issuer"), issuer)) {
      throw new StartupException(
          "docket.jwt.issuer is \"%s\", but the issuer calls itself %s."
              .formatted(issuer, document.path("issuer")));
    }
    URL keysAt = secureUrl(document.path("jwks_uri").asString(""), "The issuer's jwks_uri");
    var verified = new VerifiedTokens();
    var keys =
        new IssuerKeySource(
            keysAt,
            address -> {
              Resource published = retriever.retrieveResource(address);
              verified.forget(); // The issuer may have withdrawn a key.
              return published;
            });
    var signatures = new SignatureVerifier(new JWSVerificationKeySelector<>(ALGORITHMS, keys));
    return new OidcIdentityProvider(issuer, audience, signatures, claims, verified, document);
  }

  /** Throws {@link StartupException} if the issuer publishes none that are fit for use. */
  public Endpoints endpoints() {
    return new Endpoints(endpoint("authorization_endpoint"), endpoint("token_endpoint"));
  }

  private URI endpoint(String name) {
    String address = document.path(name).asString("");
    return URI.create(secureUrl(address, "The issuer's " + name).toString());
  }

  @Override
  public Caller verify(String token) {
    return verified.caller(token, this::verifyAfresh);
  }

  private Caller verifyAfresh(String token) {
    JsonNode signed = signatures.claims(token);
    if (!equalsText(signed.path("iss"), issuer)) {
      throw ClaimsReader.refusal("is from another issuer");
    }
    if (Collections.disjoint(claims.audiences(signed), audience)) {
      throw ClaimsReader.refusal("is for another audience");
    }
    return claims.caller(signed);
  }

  @Override
  public Capabilities capabilities() {
    return new Capabilities(
        "identity",
        "oidc@1",
        Map.of(
            "algorithms",
            ALGORITHMS.stream().map(JWSAlgorithm::getName).sorted().toList(),
            "audience",
            true,
            "keyRotation",
            true));
  }

  private static boolean equalsText(JsonNode claim, String text) {
    return claim.isString() && claim.stringValue().equals(text);
  }

  /** Requires TLS, since anyone who could replace the keys in transit could forge tokens. */
  private static URL secureUrl(String address, String what) {
    String rule = what + " must be an https URL, or http on loopback.";
    try {
      URL url = URI.create(address).toURL();
      if (url.getProtocol().equals("https")
          || (url.getProtocol().equals("http") && LOOPBACK.contains(url.getHost()))) {
        return url;
      }
    } catch (IllegalArgumentException | MalformedURLException malformed) {
      throw new StartupException(rule, malformed);
    }
    throw new StartupException(rule);
  }
}

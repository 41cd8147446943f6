package dev.docket.internal.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.MACSigner;
import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DataFolder;
import dev.docket.token.ClaimPointers;
import dev.docket.token.TokenSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The HS256 key: the UTF-8 bytes of a secret. Its holder can sign a token for any actor. */
public final class SharedKey {
  private static final String FILE = "jwt.key";
  private static final int MIN_BYTES = 32;

  private final byte[] bytes;

  private SharedKey(String secret, String origin) {
    bytes = secret.getBytes(UTF_8);
    if (bytes.length < MIN_BYTES) {
      throw new StartupException(
          "%s has %s bytes, and needs at least %s.".formatted(origin, bytes.length, MIN_BYTES));
    }
  }

  public static SharedKey of(String secret) {
    return new SharedKey(secret, "DOCKET_JWT_SECRET");
  }

  /** The key that signs and checks tokens. Throws {@link StartupException} if there is none. */
  public static SharedKey of(TokenSettings settings, Path data) {
    if (settings.issuer() != null) {
      throw new StartupException(
          "Tokens come from the configured issuer, so Docket signs none of its own.");
    }
    String secret = settings.secret();
    return secret == null ? inFolder(data) : of(secret);
  }

  /** The key in a data folder, made on first use. */
  public static SharedKey inFolder(Path data) {
    Path file = DataFolder.prepare(data).resolve(FILE);
    try {
      if (!Files.exists(file)) {
        create(file);
      }
      return new SharedKey(Files.readString(file).strip(), "The key in " + file);
    } catch (IOException failure) {
      throw new StartupException(
          "The key " + file + " cannot be made or read. Allow that, or set DOCKET_JWT_SECRET.",
          failure);
    }
  }

  private static void create(Path file) throws IOException {
    byte[] random = new byte[MIN_BYTES];
    new SecureRandom().nextBytes(random);
    DataFolder.createSecret(file, HexFormat.of().formatHex(random) + "\n");
  }

  /** A token for the actor. */
  public String sign(Actor actor, Instant expiresAt) {
    return sign(actor, expiresAt, ClaimPointers.DEFAULT);
  }

  /** A token that holds the actor where the pointers say. */
  public String sign(Actor actor, Instant expiresAt, ClaimPointers pointers) {
    ObjectNode claims = Json.object().put("exp", expiresAt.getEpochSecond());
    put(claims, pointers.subject(), actor.id());
    put(claims, pointers.tenant(), actor.tenant());
    put(claims, pointers.roles(), actor.roles());
    if (!actor.attrs().isEmpty()) {
      put(claims, pointers.attrs(), actor.attrs());
    }
    var header = new JWSHeader.Builder(JWSAlgorithm.HS256).type(JOSEObjectType.JWT).build();
    var token = new JWSObject(header, new Payload(Json.bytes(claims)));
    try {
      token.sign(new MACSigner(bytes));
    } catch (JOSEException failure) {
      throw new IllegalStateException("HS256 is not available", failure);
    }
    return token.serialize();
  }

  private static void put(ObjectNode claims, String pointer, Object value) {
    JsonPointer place = JsonPointer.compile(pointer);
    claims
        .withObject(place.head(), JsonNode.OverwriteMode.ALL, false)
        .set(place.last().getMatchingProperty(), Json.tree(value));
  }

  byte[] bytes() {
    return bytes.clone();
  }
}

package dev.docket.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.node.ObjectNode;

/** Signs HS256 tokens with Docket's default claims. */
public final class TokenSigner {
  private static final int MIN_SECRET_BYTES = 32;
  private static final long LIFETIME_MINUTES = 10;
  private static final String HEADER = encode(Json.bytes(Map.of("alg", "HS256")));

  private final SecretKeySpec key;

  public TokenSigner(String secret) {
    byte[] bytes = secret.getBytes(UTF_8);
    if (bytes.length < MIN_SECRET_BYTES) {
      throw new IllegalArgumentException(
          "The secret has " + bytes.length + " bytes, and needs at least " + MIN_SECRET_BYTES);
    }
    key = new SecretKeySpec(bytes, "HmacSHA256");
  }

  /** An actor's token stays the same for a minute, so the server need not check each anew. */
  public String sign(Actor actor) {
    Instant expiry =
        Instant.now().truncatedTo(ChronoUnit.MINUTES).plus(LIFETIME_MINUTES, ChronoUnit.MINUTES);
    ObjectNode claims = (ObjectNode) Json.tree(actor);
    claims.put("sub", actor.id()).put("exp", expiry.getEpochSecond()).remove("id");
    String signed = HEADER + "." + encode(Json.bytes(claims));
    try {
      Mac mac = Mac.getInstance(key.getAlgorithm());
      mac.init(key);
      return signed + "." + encode(mac.doFinal(signed.getBytes(UTF_8)));
    } catch (GeneralSecurityException absent) {
      throw new IllegalStateException("HS256 is not available", absent);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}

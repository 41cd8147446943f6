package dev.docket.internal.delivery.signature;

import dev.docket.inbound.InboundMessage;
import dev.docket.port.Target;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The symmetric signatures of Standard Webhooks, which cover the id, the time and the body. */
public record StandardWebhooks() implements SignatureScheme {
  private static final String SECRET_PREFIX = "whsec_";
  private static final String ID = "webhook-id";
  private static final String TIMESTAMP = "webhook-timestamp";
  private static final String SIGNATURE = "webhook-signature";

  @Override
  public String name() {
    return "standardWebhooks@1";
  }

  /** The sender chooses the key, so any length is taken. */
  @Override
  public Optional<String> obstacle(Target target) {
    return target.missing("secret").or(() -> checkKeys(target, 1));
  }

  /** An obstacle unless each of the target's secrets holds a key of this many bytes. */
  public static Optional<String> checkKeys(Target target, int minBytes) {
    try {
      if (keys(target).allMatch(key -> key.length >= minBytes)) {
        return Optional.empty();
      }
    } catch (IllegalArgumentException notBase64) {
      // Its message would repeat part of the secret.
    }
    String length = minBytes > 1 ? " of at least " + minBytes + " bytes" : "";
    return Optional.of(
        "%s must be %s and then a key%s in base64."
            .formatted(target.key("secret"), SECRET_PREFIX, length));
  }

  @Override
  public Optional<Verified> verify(InboundMessage message, Target target, Instant now) {
    String id = message.header(ID);
    String timestamp = message.header(TIMESTAMP);
    List<String> sent = List.of(message.header(SIGNATURE).split(" ", -1));
    return !id.isEmpty()
            && Signatures.isFresh(timestamp, now)
            && Signatures.anyMatch(signatures(id, timestamp, message.body(), target), sent)
        ? Optional.of(new Verified(id, message.body()))
        : Optional.empty();
  }

  @Override
  public Map<String, String> sign(String messageId, byte[] body, Target target, Instant now) {
    String timestamp = Long.toString(now.getEpochSecond());
    return Map.of(
        ID,
        messageId,
        TIMESTAMP,
        timestamp,
        SIGNATURE,
        String.join(" ", signatures(messageId, timestamp, body, target)));
  }

  private static List<String> signatures(String id, String timestamp, byte[] body, Target target) {
    return keys(target)
        .map(key -> Hmac.of(key, id + "." + timestamp + ".", body))
        .map(mac -> "v1," + Base64.getEncoder().encodeToString(mac))
        .toList();
  }

  private static Stream<byte[]> keys(Target target) {
    return Signatures.spacedSecrets(target)
        .map(secret -> Base64.getDecoder().decode(secret.replaceFirst("^" + SECRET_PREFIX, "")));
  }
}

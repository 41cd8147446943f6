package dev.docket.internal.delivery.signature;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.inbound.InboundMessage;
import dev.docket.internal.json.Sha256;
import dev.docket.port.Target;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * GitHub's signature, which covers the body alone. Whoever has seen one delivery could send it
 * again for ever under new delivery ids, so the message's id is the body's digest unless the target
 * says to trust them.
 */
record GitHubSignature() implements SignatureScheme {
  private static final String SIGNATURE = "x-hub-signature-256";
  private static final String DELIVERY = "x-github-delivery";
  private static final String TRUST = "trustDeliveryId";

  /** Unless told to send JSON, GitHub sends a form with this one field. */
  private static final String FORM_FIELD = "payload=";

  @Override
  public String name() {
    return "github@1";
  }

  @Override
  public Optional<String> obstacle(Target target) {
    return target
        .missing("secret")
        .or(
            () ->
                target
                    .get(TRUST)
                    .filter(value -> !value.matches("(?i)true|false"))
                    .map(value -> target.key(TRUST) + " must be true or false."));
  }

  @Override
  public Optional<Verified> verify(InboundMessage message, Target target, Instant now) {
    if (!Signatures.anyMatch(
        signatures(message.body(), target), List.of(message.header(SIGNATURE)))) {
      return Optional.empty();
    }
    byte[] json = json(message.body());
    boolean trusted = target.get(TRUST).map(Boolean::parseBoolean).orElse(false);
    return Optional.of(new Verified(trusted ? message.header(DELIVERY) : Sha256.hex(json), json));
  }

  @Override
  public Map<String, String> sign(String messageId, byte[] body, Target target, Instant now) {
    return Map.of(DELIVERY, messageId, SIGNATURE, signatures(body, target).get(0));
  }

  /** A secret is any text, so it is not split at spaces. */
  private static List<String> signatures(byte[] body, Target target) {
    return Signatures.secrets(target)
        .map(
            secret ->
                "sha256=" + HexFormat.of().formatHex(Hmac.of(secret.getBytes(UTF_8), "", body)))
        .toList();
  }

  private static byte[] json(byte[] body) {
    String text = new String(body, ISO_8859_1);
    try {
      return text.startsWith(FORM_FIELD)
          ? URLDecoder.decode(text.substring(FORM_FIELD.length()), ISO_8859_1).getBytes(ISO_8859_1)
          : body;
    } catch (IllegalArgumentException badEscape) {
      return body; // It is then refused as not JSON.
    }
  }
}

package dev.docket.internal.delivery.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.inbound.InboundMessage;
import dev.docket.port.ResultFilter;
import dev.docket.port.Target;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Stripe's signatures, which cover the time and the body. The key is the secret's text, prefix
 * included. The message's id is the event's, in the body.
 */
record StripeSignature() implements SignatureScheme {
  private static final String HEADER = "stripe-signature";
  private static final ResultFilter ID = ResultFilter.of("body", List.of("body.id"));

  @Override
  public String name() {
    return "stripe@1";
  }

  @Override
  public Optional<Verified> verify(InboundMessage message, Target target, Instant now) {
    List<String> times = values(message, "t=");
    return times.size() == 1
            && Signatures.isFresh(times.get(0), now)
            && Signatures.anyMatch(
                signatures(times.get(0), message.body(), target), values(message, "v1="))
        ? Optional.of(new Verified(eventId(message.body()), message.body()))
        : Optional.empty();
  }

  @Override
  public Map<String, String> sign(String messageId, byte[] body, Target target, Instant now) {
    String time = Long.toString(now.getEpochSecond());
    return Map.of(
        HEADER, "t=" + time + ",v1=" + String.join(",v1=", signatures(time, body, target)));
  }

  private static List<String> values(InboundMessage message, String prefix) {
    return Stream.of(message.header(HEADER).split(",", -1))
        .map(String::strip)
        .filter(item -> item.startsWith(prefix))
        .map(item -> item.substring(prefix.length()))
        .toList();
  }

  private static List<String> signatures(String time, byte[] body, Target target) {
    return Signatures.spacedSecrets(target)
        .map(secret -> HexFormat.of().formatHex(Hmac.of(secret.getBytes(UTF_8), time + ".", body)))
        .toList();
  }

  /** Empty if the body has none. */
  private static String eventId(byte[] body) {
    return ID.parse(body).flatMap(event -> event.path("id").stringValueOpt()).orElse("");
  }
}

package dev.docket.fuzz;

import static dev.docket.fuzz.FuzzTarget.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.docket.inbound.InboundMessage;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.internal.delivery.signature.SignatureScheme;
import dev.docket.port.Target;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The targets that read an inbound webhook. */
final class WebhookReaders {
  static final String SECRET = "whsec_c2VjcmV0";

  private static final Target TARGET = new Target("till", Map.of("secret", SECRET));
  private static final Instant SIGNED_AT = Instant.parse("2030-01-01T00:00:00Z");
  private static final byte[] SIGNED = "{\"id\": \"1\"}".getBytes(ISO_8859_1);
  private static final byte[] UNSIGNED = "{\"id\": \"2\"}".getBytes(ISO_8859_1);

  private WebhookReaders() {}

  static List<byte[]> signedHeaders() {
    return SignatureScheme.all().stream()
        .map(
            scheme ->
                scheme.sign("m", SIGNED, TARGET, SIGNED_AT).entrySet().stream()
                    .map(header -> header.getKey() + ":" + header.getValue())
                    .collect(joining("\n"))
                    .getBytes(ISO_8859_1))
        .toList();
  }

  /** No headers may verify another body, or a dated signature an hour later. */
  static boolean headers(byte[] input) {
    Map<String, String> headers =
        new String(input, ISO_8859_1)
            .lines()
            .map(line -> line.split(":", 2))
            .collect(toMap(parts -> parts[0], parts -> parts[parts.length - 1], (a, b) -> a));
    var signed = new InboundMessage(headers, SIGNED);
    boolean verified = false;
    for (SignatureScheme scheme : SignatureScheme.all()) {
      verified |= scheme.verify(signed, TARGET, SIGNED_AT).isPresent();
      require(
          scheme.verify(new InboundMessage(headers, UNSIGNED), TARGET, SIGNED_AT).isEmpty(),
          scheme);
      require(
          scheme.name().startsWith("github")
              || scheme.verify(signed, TARGET, SIGNED_AT.plusSeconds(3_600)).isEmpty(),
          scheme);
    }
    return verified;
  }

  /** Signs the body and sends it to a route of each scheme. */
  static boolean body(byte[] input) {
    boolean applied = false;
    for (SignatureScheme scheme : SignatureScheme.all()) {
      var headers = scheme.sign(UUID.randomUUID().toString(), input, TARGET, Instant.now());
      String route = "desk." + scheme.name().replace("@1", "");
      ReceiveMessage.Answer answer =
          SeedCorpus.desk().call(new ReceiveMessage(route, new InboundMessage(headers, input)));
      require(answer.error() == null || answer.error().status() < 500, answer);
      applied |= answer.result() == ReceiveMessage.Result.COMMITTED;
    }
    return applied;
  }
}

package dev.docket.internal.delivery.signature;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.inbound.InboundMessage;
import dev.docket.port.Target;
import dev.docket.port.WebhookVerifier;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The signatures here were made by each sender's own library for Node.js. */
class SignatureSchemeTest {
  private static final String BODY = "{\"id\": \"evt_1\",\r\n \"note\": \"é€\"}";
  private static final Instant SIGNED = Instant.ofEpochSecond(1_800_000_000);
  private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  private static final String PHRASE = "It's a Secret to Everybody";
  private static final String STANDARD = "v1,m2SqDdu7kke9iR9ev7qSKaLg9xmhSM9yZhNYGsEH+z4=";
  private static final String STRIPE =
      "8e7c613601741717e3d81e4f5ceee3694f356f508398da6cdc3641a7dfb571b0";
  private static final String GITHUB =
      "sha256=b560771e70dc0fef43bc45952c89011cc688bf8e0342003dded8af0b0ba29a87";

  private record Delivery(SignatureScheme scheme, String secret, Map<String, String> headers) {
    Optional<String> verify(String body, Map<String, String> settings, Instant now) {
      return scheme
          .verify(new InboundMessage(headers, body.getBytes(UTF_8)), new Target("t", settings), now)
          .map(WebhookVerifier.Verified::messageId);
    }

    Optional<String> verifyAt(long secondsLater) {
      return verify(BODY, Map.of("secret", secret), SIGNED.plusSeconds(secondsLater));
    }
  }

  static List<Delivery> deliveries() {
    return List.of(
        standard("msg_1", STANDARD), stripe("t=1800000000,v1=" + STRIPE), github("d-1", GITHUB));
  }

  @ParameterizedTest
  @MethodSource("deliveries")
  void onlyTheSignedBytesPassAndOnlyUnderTheirSecret(Delivery sent) {
    String other = "whsec_b3RoZXI=";

    assertThat(sent.verifyAt(0)).isPresent();
    assertThat(sent.verify(BODY.replace("\r", ""), Map.of("secret", sent.secret), SIGNED))
        .isEmpty();
    assertThat(sent.verify(BODY, Map.of("secret", other), SIGNED)).isEmpty();
    assertThat(sent.verify(BODY, Map.of("secret", other, "previousSecret", sent.secret), SIGNED))
        .isPresent();
    assertThat(new Delivery(sent.scheme, sent.secret, Map.of()).verifyAt(0)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("deliveries")
  void docketSignsAsTheSenderDoes(Delivery sent) {
    String id = sent.headers.getOrDefault("X-GitHub-Delivery", "msg_1");

    assertThat(
            sent.scheme.sign(
                id, BODY.getBytes(UTF_8), new Target("t", Map.of("secret", sent.secret)), SIGNED))
        .isEqualTo(new InboundMessage(sent.headers, new byte[0]).headers());
  }

  @Test
  void aSignedTimeMayBeFiveMinutesOffEitherWay() {
    for (Delivery sent : deliveries().subList(0, 2)) {
      assertThat(List.of(sent.verifyAt(-300), sent.verifyAt(300))).allMatch(Optional::isPresent);
      assertThat(List.of(sent.verifyAt(-301), sent.verifyAt(301))).allMatch(Optional::isEmpty);
      assertThat(sent.verify(BODY, Map.of("secret", "whsec_b3RoZXI= " + SECRET), SIGNED))
          .isPresent();
    }
  }

  @Test
  void anyOneSignatureOfTheRightVersionWillDo() {
    assertThat(standard("msg_1", "v1a,AAAA v1,!! " + STANDARD).verifyAt(0)).contains("msg_1");
    assertThat(standard("msg_1", STANDARD.replace("v1,", "v2,")).verifyAt(0)).isEmpty();
    assertThat(standard("msg_2", STANDARD).verifyAt(0)).isEmpty();
    assertThat(stripe("t=1800000000,v1=00,v1=" + STRIPE + ",v0=1").verifyAt(0)).contains("evt_1");
    assertThat(stripe("t=1800000000,v0=" + STRIPE).verifyAt(0)).isEmpty();
    assertThat(stripe("t=1800000900,t=1800000000,v1=" + STRIPE).verifyAt(900)).isEmpty();
    assertThat(stripe("t=99999999999999999999,v1=" + STRIPE).verifyAt(0)).isEmpty();
  }

  @Test
  void aGitHubBodyUnderANewDeliveryIdIsTheSameMessageUnlessIdsAreTrusted() {
    assertThat(github("d-2", GITHUB).verifyAt(0)).isEqualTo(github("d-1", GITHUB).verifyAt(0));
    assertThat(
            github("d-2", GITHUB)
                .verify(BODY, Map.of("secret", PHRASE, "trustDeliveryId", "true"), SIGNED))
        .contains("d-2");
  }

  @Test
  void oneWordOfAGitHubSecretIsNoSecret() {
    var scheme = new GitHubSignature();
    var forged =
        scheme.sign("d", BODY.getBytes(UTF_8), new Target("t", Map.of("secret", "a")), SIGNED);

    assertThat(new Delivery(scheme, PHRASE, forged).verifyAt(0)).isEmpty();
  }

  @Test
  void aGitHubFormHoldsTheJson() {
    var scheme = new GitHubSignature();
    var target = new Target("t", Map.of("secret", PHRASE));
    byte[] form = ("payload=" + URLEncoder.encode(BODY, UTF_8)).getBytes(UTF_8);
    var message = new InboundMessage(scheme.sign("d", form, target, SIGNED), form);

    assertThat(scheme.verify(message, target, SIGNED).orElseThrow().json())
        .isEqualTo(BODY.getBytes(UTF_8));
  }

  private static Delivery standard(String id, String signature) {
    return new Delivery(
        new StandardWebhooks(),
        SECRET,
        Map.of(
            "Webhook-Id", id, "Webhook-Timestamp", "1800000000", "Webhook-Signature", signature));
  }

  private static Delivery stripe(String header) {
    return new Delivery(new StripeSignature(), SECRET, Map.of("Stripe-Signature", header));
  }

  private static Delivery github(String id, String signature) {
    return new Delivery(
        new GitHubSignature(),
        PHRASE,
        Map.of("X-GitHub-Delivery", id, "X-Hub-Signature-256", signature));
  }
}

package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.action.ActionRecord;
import dev.docket.internal.json.Json;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The receiver accepts only what the standard's own library verifies. */
class WebhookAdapterTest extends AdapterSuite {
  private static final String SECRET =
      "whsec_" + Base64.getEncoder().encodeToString("a key of twenty-four bytes".getBytes(UTF_8));

  private final WebhookAdapter adapter = new WebhookAdapter(Clock.systemUTC());
  private final Map<String, JsonNode> events = new ConcurrentHashMap<>();
  private final HttpServer receiver =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  WebhookAdapterTest() throws IOException {
    receiver.createContext("/", this::receive);
    receiver.start();
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      try {
        new Webhook(SECRET)
            .verify(
                body,
                java.net.http.HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true));
      } catch (Exception forged) {
        exchange.sendResponseHeaders(401, -1);
        return;
      }
      JsonNode event = Json.parse(body);
      events.put(exchange.getRequestHeaders().getFirst("webhook-id"), event);
      JsonNode asked = event.get("data");
      exchange.getResponseHeaders().set("Location", url() + "/moved");
      exchange.getResponseHeaders().set("Retry-After", asked.path("after").asString(""));
      exchange.sendResponseHeaders(asked.path("status").asInt(200), 0);
      exchange
          .getResponseBody()
          .write(asked.path("reply").asString("{\"price\": 1.10}").getBytes(UTF_8));
      while (asked.has("endless")) {
        exchange.getResponseBody().write(new byte[8192]);
      }
    }
  }

  private String url() {
    return "http://127.0.0.1:" + receiver.getAddress().getPort();
  }

  @AfterAll
  void stop() {
    receiver.stop(0);
  }

  @Override
  protected EffectAdapter adapter() {
    return adapter;
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of("url", url(), "secret", SECRET);
  }

  @Override
  protected String declaration() {
    return "payload: {word: self.word}";
  }

  @Override
  protected long arrivals(String tenant) {
    return events.values().stream()
        .filter(event -> event.get("tenant").asString().equals(tenant))
        .count();
  }

  @Test
  void postsACloudEventThatNamesItsCause() {
    ActionRecord record = commit("sender", create("a", "é"));
    deliverDue();
    String id = record.effects().get(0).effectId();
    assertThat(events.get(id))
        .isEqualTo(
            Json.parse(
                """
        {"specversion": "1.0", "id": "%s", "source": "/docket/%s", "type": "m.thing.identity.create.work", "subject": "a",
         "time": "%s", "tenant": "%2$s", "correlationid": "%s", "causationid": "%4$s",
         "datacontenttype": "application/json", "data": {"word": "é"}}"""
                    .formatted(id, tenant(), NOW, record.recordId())));
  }

  @ParameterizedTest
  @CsvSource({
    "201, delivered",
    "307, passing HTTP_307",
    "400, permanent HTTP_400",
    "401, passing HTTP_401",
    "403, passing HTTP_403",
    "404, passing HTTP_404",
    "410, permanent HTTP_410",
    "422, permanent HTTP_422",
    "408, passing HTTP_408",
    "429, passing HTTP_429",
    "503, passing HTTP_503"
  })
  void tellsPassingFailuresFromPermanentOnesAndFollowsNoRedirect(int status, String expected)
      throws Exception {
    assertThat(verdict(attempt("{'status': " + status + "}"))).isEqualTo(expected);
  }

  @Test
  void readsRetryAfterInSecondsOrAsADate() throws Exception {
    String date =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusHours(2));
    assertThat(((Outcome.Passing) attempt("{'status': 429, 'after': '90'}")).after())
        .hasSeconds(90);
    assertThat(((Outcome.Passing) attempt("{'status': 503, 'after': '" + date + "'}")).after())
        .isBetween(Duration.ofMinutes(118), Duration.ofHours(2));
    assertThat(((Outcome.Passing) attempt("{'status': 503, 'after': 'soon'}")).after()).isZero();
  }

  @Test
  void theResultIsTheRepliesJsonIfThatIsWithinTheLimit() throws Exception {
    assertThat(((Outcome.Delivered) attempt("{}")).result().get("price").decimalValue())
        .isEqualTo("1.10");
    assertThat(attempt("{'reply': 'thanks'}")).isInstanceOf(Outcome.Unreadable.class);
    assertThat(attempt("{'endless': true}")).isInstanceOf(Outcome.Unreadable.class);
  }

  @Test
  void signsWithEverySecretWhileOneIsRotatedOut() throws Exception {
    String other = secretOf(32);
    assertThat(verdict(attempt("{}", "secret", other))).isEqualTo("passing HTTP_401");
    assertThat(verdict(attempt("{}", "secret", other + " " + SECRET))).isEqualTo("delivered");
  }

  @Test
  void everyKeyNeedsTwentyFourBytes() {
    assertThat(obstacle(secretOf(24))).isEmpty();
    assertThat(obstacle(secretOf(23)).orElseThrow()).contains("at least 24 bytes");
    assertThat(obstacle(SECRET + " " + secretOf(3))).isPresent();
  }

  private Optional<String> obstacle(String secret) {
    return adapter.obstacle(new Target(TARGET, Map.of("url", url(), "secret", secret)));
  }

  private static String secretOf(int bytes) {
    return "whsec_" + Base64.getEncoder().encodeToString(new byte[bytes]);
  }

  @Test
  void aReceiverThatIsDownIsNotNamed() throws Exception {
    var gone = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gone.start();
    gone.stop(0);
    Outcome outcome =
        attempt("{}", "url", "http://127.0.0.1:" + gone.getAddress().getPort() + "/private");
    assertThat(verdict(outcome)).isEqualTo("passing UNREACHABLE");
    assertThat(outcome.toString()).doesNotContain("127.0.0.1", "private");
  }
}

package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.RecordExplanation;
import dev.docket.delivery.Targets;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.ExplainEffect;
import dev.docket.effect.ListEffects;
import dev.docket.effect.RetryEffect;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a program's returns make of a receiver's replies. */
class WebhookReplyTest {
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  fields: {note: {type: string, default: waiting}}
                  actions:
                    create: {roles: ["*"]}
                    update: {roles: ["docket:system"]}
                    ask:
                      roles: ["*"]
                      effects:
                        call:
                          adapter: webhook@1
                          target: out
                          onSuccess:
                            action: update
                            id: self.id
                            payload: {note: "has(result.ok) ? result.data.id : 'none'"}
                          onFailure: {action: update, id: self.id, payload: {note: failure.code}}
                    count:
                      roles: ["*"]
                      effects:
                        call:
                          adapter: webhook@1
                          target: out
                          onSuccess:
                            action: update
                            id: self.id
                            payload: {note: "string(size(result)) + result.items.map(i, i.id)[1] + result['a-b']"}
                    tell:
                      roles: ["*"]
                      effects:
                        call:
                          adapter: webhook@1
                          target: out
                          onSuccess: {action: update, id: self.id, payload: {note: "'told'"}}
              projections:
                all: {roles: ["*"], fields: [note]}
      """;
  private static final SettableClock CLOCK =
      new SettableClock(Instant.parse("2026-03-06T17:00:00Z"));

  private static HttpServer receiver;
  private static DocketRuntime docket;
  private static volatile int status;
  private static volatile String reply;

  private final Actor actor = Actor.of("op", UUID.randomUUID().toString(), Roles.OPERATOR);
  private String effectId;

  @BeforeAll
  static void start() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(status, reply.isEmpty() ? -1 : 0);
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
          }
        });
    receiver.start();
    var target =
        Map.of(
            "out.url",
            "http://127.0.0.1:" + receiver.getAddress().getPort(),
            "out.secret",
            "whsec_" + "a".repeat(32));
    docket =
        DocketRuntime.start(
            DocketSettings.of(Location.memory()).withClock(CLOCK).with(new Targets(target)));
    docket.call(ApplyDeployment.of(Actor.of("admin", "t", Roles.ADMIN), PROGRAM, "k"));
  }

  @AfterAll
  static void stop() {
    docket.close();
    receiver.stop(0);
  }

  @Test
  void onSuccessGetsWhatItReadsOfALargeReply() {
    String label = "x".repeat(3 << 20);
    call(
        "ask", 200, "\uFEFF{'ok': 1, 'data': {'label': '" + label + "', 'n': 1e999, 'id': 'T-1'}}");
    assertThat(effect().error()).isNull();
    assertThat(note()).isEqualTo("T-1");
  }

  @Test
  void aResultThatIsReadWholeIsKeptWhole() {
    String label = "x".repeat(70_000);
    call("count", 200, "{'items': [{'id': 'a'}, {'id': 'b'}], 'a-b': 'c', 'l': '" + label + "'}");
    assertThat(note()).isEqualTo("3bc");
  }

  @ParameterizedTest
  @CsvSource({"URL/offers/42, URL/offers/42", "URL, [redacted]", "see URL/x, see [redacted]/x"})
  void aLinkBelowTheAddressIsKeptAndTheAddressItselfIsNot(String given, String stored) {
    String url = "http://127.0.0.1:" + receiver.getAddress().getPort();
    call("ask", 200, "{'ok': 1, 'data': {'id': '" + given.replace("URL", url) + "'}}");
    assertThat(note()).isEqualTo(stored.replace("URL", url));
  }

  @Test
  void anEmptyReplyIsAnEmptyResult() {
    call("ask", 200, " \r\n");
    assertThat(note()).isEqualTo("none");
  }

  static Stream<Reply> unreadable() {
    return Stream.of(
        new Reply("a page", "<html>Down for maintenance</html>"),
        new Reply("cut off", "{'ok': 1, 'data': {'id': 'T-1'}, 'more': "),
        new Reply("two values", "{} {'ok': 1, 'data': {'id': 'T-1'}}"),
        new Reply("too deep", "{'ok': 1, 'data': {'id': " + "[".repeat(40) + "]".repeat(40) + "}}"),
        new Reply("a huge number", "{'ok': 1, 'data': {'id': 1e999999999}}"),
        new Reply("too much to keep", "{'ok': 1, 'data': {'id': '" + "x".repeat(1 << 20) + "'}}"),
        new Reply("too long", "{'pad': '" + "x".repeat(HttpSender.MAX_REPLY_BYTES) + "'}"));
  }

  record Reply(String name, String body) {
    @Override
    public String toString() {
      return name;
    }
  }

  @ParameterizedTest
  @MethodSource("unreadable")
  void anUnreadableReplyIsShownAndARetryAsksForItAgain(Reply unreadable) {
    call("ask", 200, unreadable.body());
    assertThat(note()).isEqualTo("waiting");
    assertThat(effect().status()).isEqualTo("delivered");
    assertThat(effect().returned().error().code()).isEqualTo("RESULT_UNREADABLE");
    assertThat(docket.call(ListEffects.of(actor, "refused")).effects()).hasSize(1);

    reply = "{\"ok\": 1, \"data\": {\"id\": \"T-2\"}}";
    docket.call(new RetryEffect(actor, effectId));
    docket.deliverDue();
    assertThat(note()).isEqualTo("T-2");
    assertThat(effect().error()).isNull();
  }

  @ParameterizedTest
  @MethodSource("unreadable")
  void anOnSuccessThatReadsNoResultTakesAnyReply(Reply unreadable) {
    call("tell", 200, unreadable.body());
    assertThat(note()).isEqualTo("told");
  }

  @Test
  void anEffectRidesOutAReceiverThatIsGoneFromFridayToMonday() {
    Instant monday = CLOCK.instant().plus(Duration.ofHours(64));
    call("ask", 404, "");
    while (CLOCK.instant().isBefore(monday)) {
      CLOCK.set(docket.deliverDue().orElseThrow());
    }
    assertThat(effect().status()).isEqualTo("pending");
    status = 200;
    docket.deliverDue();
    assertThat(note()).isEqualTo("none");
  }

  private void call(String action, int replyStatus, String singleQuotedReply) {
    status = replyStatus;
    reply = singleQuotedReply.replace('\'', '"');
    var request =
        ActionRequest.of(
            ActionCommand.of("m.e.create", "x", Map.of()),
            ActionCommand.of("m.e.identity." + action, "x", Map.of()));
    effectId = docket.call(new ExecuteActions(actor, request)).effects().get(0).effectId();
    docket.deliverDue();
  }

  private RecordExplanation.Effect effect() {
    return docket.call(new ExplainEffect(actor, effectId));
  }

  private String note() {
    var all = new RunQuery(actor, QueryRequest.of("m.e", "all"));
    return docket.call(all).rows().get(0).text("note");
  }
}

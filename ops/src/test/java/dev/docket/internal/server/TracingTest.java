package dev.docket.internal.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.RunSchedule;
import dev.docket.bulk.StartBulkJob;
import dev.docket.client.DocketClient;
import dev.docket.delivery.Targets;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.inbound.InboundMessage;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import dev.docket.internal.transport.Tracing;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import io.micrometer.common.KeyValues;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import tools.jackson.databind.JsonNode;

/** A request over HTTP, its webhook, and the webhook that its return plans. */
@Timeout(60)
class TracingTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String CALLER = "00-" + TRACE + "-00f067aa0ba902b7-01";
  private static final String SECRET = "whsec_" + "a".repeat(32);
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          schedules:
            rarely: {cron: "0 0 29 2 *", action: e.poke}
          inbound:
            poked: {verify: github@1, target: t, tenant: "'private-tenant'", action: e.poke, id: body.id}
          entities:
            e:
              projections: {list: {roles: ["*"], fields: [name]}}
              facets:
                identity:
                  fields: {name: {type: string}}
                  actions:
                    create:
                      roles: ["*"]
                      effects:
                        ask: {adapter: webhook@1, target: t, payload: {name: self.name}, onSuccess: {action: confirm, id: self.id}}
                    poke:
                      roles: ["*", "docket:system"]
                      effects:
                        tell: {adapter: webhook@1, target: t}
                    confirm:
                      roles: ["docket:system"]
                      effects:
                        tell: {adapter: webhook@1, target: t}
      """;

  private final BlockingQueue<String> headers = new LinkedBlockingQueue<>();
  private final StringBuffer exported = new StringBuffer();
  private HttpServer receiver;
  @TempDir private Path data;

  @BeforeEach
  void listen() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    receiver.createContext(
        "/hook",
        call ->
            answer(
                call,
                () ->
                    headers.add(String.valueOf(call.getRequestHeaders().getFirst("traceparent")))));
    receiver.createContext(
        "/v1/traces",
        call -> {
          String body = new String(call.getRequestBody().readAllBytes(), ISO_8859_1);
          answer(call, () -> exported.append(body));
        });
    receiver.start();
  }

  private static void answer(HttpExchange call, Runnable note) throws IOException {
    try (call) {
      note.run();
      call.sendResponseHeaders(200, -1);
    }
  }

  @AfterEach
  void stop() {
    receiver.stop(0);
  }

  @Test
  void oneTraceRunsThroughARestartAnEffectAndItsReturn() throws Exception {
    String endpoint = url("/v1/traces");
    try (Server server =
        start(Map.of(TracingConfiguration.ENDPOINT, endpoint, "docket.effects.deliver", "false"))) {
      create(server, CALLER);
    }
    List<String> sent;
    try (Server restarted = start(Map.of(TracingConfiguration.ENDPOINT, endpoint))) {
      sent = List.of(headers.take(), headers.take());
    }

    assertThat(sent)
        .doesNotHaveDuplicates()
        .doesNotContain(CALLER)
        .allMatch(header -> header.startsWith("00-" + TRACE));
    for (String header : sent) {
      assertThat(exported)
          .contains(new String(HexFormat.of().parseHex(header.split("-")[2]), ISO_8859_1));
    }
    assertThat(exported)
        .contains(
            "docket.execute",
            "docket.effect",
            "docket.return",
            "m.e.identity.create",
            "committed",
            "delivered")
        .doesNotContain("private-");
  }

  @Test
  void withNoTracerTheHeaderIsPassedOnAndIsNoPartOfARetry() throws Exception {
    try (Server server = start(Map.of())) {
      create(server, CALLER);
      assertThat(List.of(headers.take(), headers.take())).containsExactly(CALLER, CALLER);

      assertThat(create(server, CALLER.replace('4', '5')).get("deduped").asBoolean()).isTrue();
    }
    assertThat(exported).isEmpty();
  }

  @Test
  void aJobAScheduleThatIsRunAndAnInboundWebhookContinueTheirCallersTraces() throws Exception {
    Actor operator = Actor.of("private-actor", "private-tenant", Roles.OPERATOR);
    String token = SharedKey.inFolder(data).sign(operator, Instant.now().plusSeconds(600));
    try (Server server = start(Map.of(TracingConfiguration.ENDPOINT, url("/v1/traces")))) {
      create(server, CALLER);
      headers.take();
      headers.take();
      var client = new DocketClient(URI.create(server.url()), actor -> token);
      var job = new StartBulkJob(operator, BulkRequest.of("m.e.identity.poke", "list", Map.of()));

      client.call(job.withTraceparent(CALLER.replace(TRACE, "1".repeat(32))));
      assertThat(headers.take()).startsWith("00-" + "1".repeat(32));

      client.call(
          new RunSchedule(operator, "m.rarely", null, CALLER.replace(TRACE, "2".repeat(32))));
      assertThat(headers.take()).startsWith("00-" + "2".repeat(32));

      server
          .docket()
          .call(new ReceiveMessage("m.poked", signed(CALLER.replace(TRACE, "3".repeat(32)))));
      assertThat(headers.take()).startsWith("00-" + "3".repeat(32));
    }
    assertThat(exported).contains("docket.job").doesNotContain("private-");
  }

  private static InboundMessage signed(String traceparent) throws Exception {
    byte[] body = Json.bytes(Map.of("id", "private-id"));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(SECRET.getBytes(ISO_8859_1), "HmacSHA256"));
    String signature = "sha256=" + HexFormat.of().formatHex(mac.doFinal(body));
    return new InboundMessage(
        Map.of("X-Hub-Signature-256", signature, "Traceparent", traceparent), body);
  }

  @Test
  void aMalformedHeaderIsDropped() throws Exception {
    try (Server server = start(Map.of())) {
      create(server, "00-" + "0".repeat(32) + "-00f067aa0ba902b7-01");

      assertThat(headers.take()).isEqualTo("null");
    }
  }

  @Test
  void inProcessTheCallersObservationWinsOverTheRequestsHeader() throws Exception {
    var targets = new Targets(Map.of("t.url", url("/hook"), "t.secret", SECRET));
    var settings = new StandardEnvironment();
    settings
        .getPropertySources()
        .addFirst(
            new MapPropertySource(
                "test", Map.of(TracingConfiguration.ENDPOINT, url("/v1/traces"))));
    try (var tracer = new TracingConfiguration().tracerProvider(settings)) {
      ObservationRegistry registry = new TracingConfiguration().observations(tracer);
      Tracing.Span caller = new Tracing(registry).start("caller", null, KeyValues::empty);
      var request =
          ActionRequest.of(ActionCommand.of("m.e.create", "x", Map.of("name", "X")))
              .withLineage(new ActionRequest.Lineage(null, null, CALLER));
      try (var docket =
          DocketRuntime.start(DocketSettings.of(Location.memory()).with(registry).with(targets))) {
        docket.deployFile(ProgramSource.ofText("p.yaml", PROGRAM));
        caller
            .observation()
            .scoped(() -> docket.call(new ExecuteActions(Actor.of("ann", "t"), request)));
        docket.deliverDue();
      }

      assertThat(headers)
          .map(header -> header.split("-")[1])
          .hasSize(2)
          .containsOnly(caller.traceparent().split("-")[1]);
    }
  }

  private Server start(Map<String, String> more) throws IOException {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("docket.data", data.toString());
    settings.put("docket.blueprint", Files.writeString(data.resolve("p.yaml"), PROGRAM).toString());
    settings.put("docket.targets.t.url", url("/hook"));
    settings.put("docket.targets.t.secret", SECRET);
    settings.put("server.port", "0");
    return Server.startIsolated(settings);
  }

  private JsonNode create(Server server, String traceparent) throws Exception {
    String token =
        SharedKey.inFolder(data)
            .sign(Actor.of("private-actor", "private-tenant"), Instant.now().plusSeconds(600));
    var request =
        HttpRequest.newBuilder(URI.create(server.url() + "/actions/execute"))
            .headers("Authorization", "Bearer " + token, "traceparent", traceparent)
            .headers("Idempotency-Key", "private-key", "X-Correlation-Id", "private-conversation")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    """
                    {"commands": [{"action": "m.e.create", "id": "private-id", "payload": {"name": "private-name"}}]}"""));
    HttpResponse<String> answer =
        HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).isEqualTo(200);
    return Json.parse(answer.body());
  }

  private String url(String path) {
    return "http://127.0.0.1:" + receiver.getAddress().getPort() + path;
  }
}

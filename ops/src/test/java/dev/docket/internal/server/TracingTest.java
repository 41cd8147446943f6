package dev.docket.internal.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A request over HTTP, its webhook, and the webhook that its return plans. */
@Timeout(60)
class TracingTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String CALLER = "00-" + TRACE + "-00f067aa0ba902b7-01";
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  fields: {name: {type: string}}
                  actions:
                    create:
                      roles: ["*"]
                      effects:
                        ask: {adapter: webhook@1, target: t, payload: {name: self.name}, onSuccess: {action: confirm, id: self.id}}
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
  void aMalformedHeaderIsDropped() throws Exception {
    try (Server server = start(Map.of())) {
      create(server, "00-" + "0".repeat(32) + "-00f067aa0ba902b7-01");

      assertThat(headers.take()).isEqualTo("null");
    }
  }

  private Server start(Map<String, String> more) throws IOException {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("docket.data", data.toString());
    settings.put("docket.blueprint", Files.writeString(data.resolve("p.yaml"), PROGRAM).toString());
    settings.put("docket.targets.t.url", url("/hook"));
    settings.put("docket.targets.t.secret", "whsec_" + "a".repeat(32));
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

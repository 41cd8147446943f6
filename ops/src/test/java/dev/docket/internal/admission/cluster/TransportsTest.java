package dev.docket.internal.admission.cluster;

import static dev.docket.fixtures.ClusterClient.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.WatchRun;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.fixtures.ScriptedVerifier;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.Verdict;
import dev.docket.graph.WorkerRegistry;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.admission.protocol.WorkerFile;
import dev.docket.internal.admission.verifier.ProfileVerifier;
import dev.docket.internal.cli.Main;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.internal.transport.protocol.ClusterMethods;
import dev.docket.internal.transport.rpc.NdjsonTransport;
import dev.docket.internal.transport.rpc.RpcConnection;
import dev.docket.internal.transport.rpc.RpcError;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.transport.rpc.RpcResponse;
import dev.docket.testing.Shared;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The cluster protocol from outside: one server, and a tenant for each test. */
class TransportsTest {
  private static final String SECRET = "a-secret-for-these-tests-of-32-bytes-or-more";
  private static final ObjectNode GRAPH = SampleGraphs.sequence("a");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final List<String> GOLDENS =
      List.of(
          "initialize",
          "get-empty",
          "incompatible-version",
          "invalid-params",
          "malformed-request",
          "rejected-batch",
          "unknown-method",
          "admission-lifecycle admission-errors",
          "lifecycle-resubmit",
          "lifecycle-delete");

  @TempDir static Path data;
  private static Server server;
  private static volatile GraphVerifier verifier;

  private final ClusterClient client = ClusterClient.fresh(server.docket());

  enum Transport {
    HTTP,
    WEBSOCKET,
    NDJSON
  }

  @BeforeAll
  static void start() {
    server =
        Server.startIsolated(
            Map.of("server.port", "0", "docket.data", data.toString(), "docket.jwt.secret", SECRET),
            new GraphVerifier() {
              @Override
              public Verdict verify(GraphSpec graph) {
                return verifier.verify(graph);
              }

              @Override
              public List<String> profiles() {
                return verifier.profiles();
              }
            });
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void script() {
    verifier = new ScriptedVerifier();
  }

  private static void verifyForReal() {
    verifier =
        new ProfileVerifier(
            WorkerRegistry.of(WorkerFile.read(Shared.path("open-engine/workers.json"))));
  }

  static Stream<Arguments> goldens() {
    return GOLDENS.stream()
        .flatMap(
            names ->
                Stream.of(Transport.values()).map(transport -> Arguments.of(names, transport)));
  }

  @ParameterizedTest
  @MethodSource("goldens")
  void theGoldensReplayExactlyUnderTheScriptedVerifier(String names, Transport transport)
      throws Exception {
    replay(transport, lines(names));
  }

  @ParameterizedTest
  @MethodSource("goldens")
  void theGoldensReplayUnderTheRealVerifierWithAWorkerThatFits(String names, Transport transport)
      throws Exception {
    verifyForReal();
    String profiles =
        "\"graphProfiles\":[\"openengine.graph.full/v1\",\"openengine.graph.single-worker/v1\"]";
    replay(
        transport,
        lines(names).stream()
            .map(
                line ->
                    line.replace("legacy.zeroshot.ship@1", "fixture.profile@1")
                        .replace("\"graphProfiles\":[]", profiles))
            .toList());
  }

  /** The golden has a turn start and fail unseen, which takes an executor and three cursors. */
  @ParameterizedTest
  @EnumSource(Transport.class)
  void theControlsGoldenReplaysButForItsRetry(Transport transport) throws Exception {
    var lines = new ArrayList<>(lines("lifecycle-controls"));
    lines.replaceAll(line -> line.replace("cursor-5", "cursor-2").replace("cursor-7", "cursor-4"));
    lines.set(
        3,
        Json.text(
            RpcResponse.error(
                json("'lifecycle-retry'"),
                RpcError.of(AdmissionError.NO_RETRYABLE_FRONTIER.refusal("reason", "exhausted")))));
    replay(transport, lines);
  }

  @ParameterizedTest
  @EnumSource(Transport.class)
  void diagnosticsDiffsAndRefusalsFitTheSchemas(Transport transport) throws Exception {
    verifyForReal();
    List<String> requests =
        List.of(
            call(1, "plan", "{'graph': %s}", SampleGraphs.sequence("a", "a")),
            call(2, "apply", "{'graph': %s, 'dryRun': true}", GRAPH),
            call(3, "apply", "{'graph': %s, 'dryRun': true}", SampleGraphs.sequence("a", "a")),
            call(4, "watch", "{}"));
    List<JsonNode> responses = exchange(transport, requests, 0);
    assertThat(responses)
        .map(response -> response.has("result"))
        .containsExactly(true, true, false, true);
    for (int i = 0; i < requests.size(); i++) {
      Upstream.assertValidResponse(requests.get(i), responses.get(i));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"WEBSOCKET", "NDJSON"})
  void aWatchSendsTheGoldensAdmissionAndThenTheRunsEnd(Transport transport) throws Exception {
    JsonNode golden = Upstream.json("goldens/watch-session.json").get(0);
    client.start(golden.at("/event/admission/spec"));
    List<JsonNode> received =
        exchange(
            transport,
            List.of(
                call(1, "watch", "%s", Upstream.json("fixtures/watch/watch-params.json").get(0)),
                call(2, "stop", "{'mode': 'drain', 'ifGeneration': 1, 'idempotencyKey': 's'}")),
            3);
    assertThat(received.get(0).get("result"))
        .isEqualTo(json("{'subscriptionId': 'sub-1', 'runId': 'run-1', 'atCursor': 'cursor-1'}"));
    List<JsonNode> events =
        received.stream()
            .filter(message -> message.path("method").asString().equals("event"))
            .map(event -> event.get("params"))
            .toList();
    assertThat(events.get(0)).isEqualTo(golden);
    assertThat(events)
        .map(event -> event.at("/event/type").asString())
        .containsExactly("phase", "phase", "finished");
    events.forEach(event -> Upstream.assertValid("EventNotification", event));
  }

  @Test
  void aCancelledSubscriptionFallsSilentAndAnotherGoesOn() throws Exception {
    client.start(GRAPH);
    try (Socket socket = socket()) {
      for (int id = 1; id <= 2; id++) {
        socket.send(
            call(id, "watch", "%s", Upstream.json("fixtures/watch/watch-params.json").get(1)));
        assertThat(socket.next().at("/result/subscriptionId").asString()).isEqualTo("sub-" + id);
      }
      socket.send(
          notification(
              "subscription/cancel",
              Upstream.json("fixtures/watch/subscription-cancel-params.json")));
      socket.send(call(3, "get", "{}"));
      socket.next();
      client.stop();
      assertThat(List.of(socket.next(), socket.next()))
          .map(event -> event.at("/params/subscriptionId").asString())
          .containsOnly("sub-2");
      socket.send(call(4, "get", "{}"));
      assertThat(socket.next().has("result")).isTrue();
    }
  }

  @Test
  void aSocketServesOtherCallsBesideASlowOneAndCancellingThatCommitsNothing() throws Exception {
    var gate = new CompletableFuture<Void>();
    verifier =
        new ScriptedVerifier()
            .then(graph -> gate.thenApply(open -> ScriptedVerifier.approval(graph)).join());
    String apply = call(1, "apply", "{'graph': %s, 'input': null, 'idempotencyKey': 'k'}", GRAPH);
    try (Socket socket = socket()) {
      socket.send(apply);
      socket.send(apply);
      assertThat(socket.next().at("/error/data/code").asString()).isEqualTo("DUPLICATE_REQUEST_ID");
      socket.send(notification("$/cancelRequest", json("{'id': 1}")));
      socket.send(call(2, "get", "{}"));
      assertThat(socket.next().get("id").asInt()).isEqualTo(2);
      gate.complete(null);
      socket.send(apply.replace("\"id\":1", "\"id\":3"));
      assertThat(socket.next())
          .isEqualTo(
              json(
                  "{'jsonrpc': '2.0', 'id': 3, 'result': {'generation': 1, 'runId': 'run-1', 'phase': 'running', 'deduped': false}}"));
    }
  }

  @Test
  void aSocketThatStopsReadingHoldsNobodyUpAndItsWatchesAreClosed() throws Exception {
    int watches = 24;
    ObjectNode graph = SampleGraphs.sequence("a").set("initialInput", json("{'kind': 'string'}"));
    client.must(
        "apply", "{'graph': %s, 'input': %s, 'idempotencyKey': 'k'}", graph, "x".repeat(900_000));
    try (Socket stalled = socket();
        Socket other = socket()) {
      other.send(call(0, "watch", "{'fromCursor': 'cursor-1'}"));
      other.next();
      for (int id = 1; id <= watches; id++) {
        stalled.send(call(id, "watch", "{}"));
      }
      stalled.send(
          call(0, "update", "{'suspended': true, 'ifGeneration': 1, 'idempotencyKey': 'u'}"));
      for (int cursor = 2; cursor < WatchRun.MAX_LAG + 128; cursor++) {
        assertThat(other.next().at("/params/cursor").asString()).isEqualTo("cursor-" + cursor);
        if (cursor % 128 == 2) {
          client.touch(128);
        }
      }
      JsonNode closed = stalled.next();
      while (!closed.path("method").asString().equals("subscription/closed")) {
        closed = stalled.next();
      }
      Upstream.assertValid("SubscriptionClosedNotification", closed.get("params"));
      assertThat(closed.at("/params/reason"))
          .isEqualTo(Upstream.json("fixtures/watch/subscription-closed.json").at("/1/reason"));
    }
  }

  @Test
  void aSocketTakesAMessageOfTheLimitInBytesAndClosesAtOneMore() throws Exception {
    String head = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"get\",\"params\":{},\"pad\":\"";
    int room = RpcMessage.MAX_BYTES - head.length() - 2;
    String largest = head + "😀".repeat(room / 4) + "x".repeat(room % 4) + "\"}";
    try (Socket socket = socket()) {
      socket.send("");
      assertThat(socket.next().at("/error/code").asInt()).isEqualTo(-32700);
      socket.send(largest);
      assertThat(socket.next().has("result")).isTrue();
      socket.link.sendText(largest, false).join();
      socket.link.sendText(" ", true);
      assertThat(socket.closeCode()).isEqualTo(1009);
    }
    assertThat(http("POST", "/clusters/main", client.actor(), largest).statusCode()).isEqualTo(200);
    assertThat(http("POST", "/clusters/main", client.actor(), largest + " ").statusCode())
        .isEqualTo(413);
  }

  @Test
  void aSocketClosesAtABinaryMessageAndWhenItsTokenExpires() throws Exception {
    try (Socket expiring =
            new Socket(
                HTTP,
                server.url() + "/clusters/main",
                SharedKey.of(SECRET).sign(client.actor(), Instant.now().plusSeconds(2)));
        Socket binary = socket()) {
      binary.link.sendBinary(ByteBuffer.allocate(1), true);
      assertThat(binary.closeCode()).isEqualTo(1003);
      assertThat(expiring.closeCode()).isEqualTo(4401);
    }
  }

  @Test
  void aCallerWithoutTheRoleOrATokenGetsTheOrdinaryEnvelope() throws Exception {
    Actor auditor = Actor.of("audrey", "acme", Roles.AUDITOR);
    HttpResponse<String> denied = http("POST", "/clusters/main", auditor, call(1, "get", "{}"));
    assertThat(denied.statusCode()).isEqualTo(403);
    assertThat(Json.parse(denied.body()).at("/error/code").asString()).isEqualTo("ACCESS_DENIED");
    Map.of(token(auditor), 403, "none", 401)
        .forEach(
            (token, status) ->
                assertThatThrownBy(() -> new Socket(HTTP, server.url() + "/clusters/main", token))
                    .cause()
                    .isInstanceOfSatisfying(
                        WebSocketHandshakeException.class,
                        refusal ->
                            assertThat(refusal.getResponse().statusCode()).isEqualTo(status)));
    for (String path :
        List.of(
            "/clusters/main", "/clusters/" + "x".repeat(129) + "/history", "/clusters?limit=101")) {
      assertThat(http("GET", path, client.actor(), "").statusCode()).isEqualTo(400);
    }
  }

  @Test
  void anAuditorReadsThePastOfAClusterWithAnyName() throws Exception {
    var odd = new ClusterClient(server.docket(), client.actor(), "a/é;b");
    odd.start(GRAPH);
    odd.start(SampleGraphs.sequence("b"));
    Actor auditor = Actor.of("audrey", client.actor().tenant(), Roles.AUDITOR);
    String path = "/clusters/a%2F%C3%A9;b";
    assertThat(read("/clusters", auditor).at("/clusters/0/name").asString())
        .isEqualTo(odd.cluster());
    JsonNode next = read(path + "/history?limit=1", auditor).get("next");
    assertThat(read(path + "/history?after=" + next, auditor).at("/entries/0/diff"))
        .isEqualTo(json("{'added': ['b'], 'removed': ['a'], 'changed': ['root']}"));
    assertThat(read(path + "/generations/1", auditor).get("spec")).isEqualTo(GRAPH);
    assertThat(read(path + "/runs/run-2", auditor).get("generation").asInt()).isEqualTo(2);
    assertThat(read(path + "/runs/run-3", auditor).at("/error/status").asInt()).isEqualTo(404);
    assertThat(read(path + "/events?runId=run-1", client.actor()).at("/events/0/cursor").asString())
        .isEqualTo("cursor-1");
    try (var socket = new Socket(HTTP, server.url() + path, token(client.actor()))) {
      socket.send(call(1, "get", "{}"));
      assertThat(socket.next().get("result")).isEqualTo(odd.get());
    }
  }

  @Test
  void theCommandLineUsesAServerWithTheTokenFromItsEnvironment(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("graph.json"), GRAPH.toString());
    var out = new StringWriter();
    int status =
        Main.run(
            Map.of("DOCKET_TOKEN", token(client.actor())),
            new PrintWriter(out),
            new PrintWriter(out),
            "graph",
            "apply",
            file.toString(),
            "--url",
            server.url(),
            "--cluster",
            "a b/c");
    assertThat(status).as("%s", out).isZero();
    assertThat(new ClusterClient(server.docket(), client.actor(), "a b/c").get().get("spec"))
        .isEqualTo(GRAPH);
  }

  private static List<String> lines(String names) {
    return Stream.of(names.split(" "))
        .flatMap(name -> Upstream.text("goldens/" + name + ".ndjson").lines())
        .toList();
  }

  private void replay(Transport transport, List<String> lines) throws Exception {
    List<String> requests =
        IntStream.range(0, lines.size() / 2).mapToObj(i -> lines.get(2 * i)).toList();
    List<JsonNode> responses = exchange(transport, requests, 0);
    assertThat(responses).hasSameSizeAs(requests);
    for (int i = 0; i < requests.size(); i++) {
      assertThat(responses.get(i)).isEqualTo(Json.parse(lines.get(2 * i + 1)));
      Upstream.assertValidResponse(requests.get(i), responses.get(i));
    }
  }

  /** Sends each request once the one before is answered. Returns all that came back. */
  private List<JsonNode> exchange(Transport transport, List<String> requests, int notifications)
      throws Exception {
    List<JsonNode> received = new ArrayList<>();
    if (transport == Transport.NDJSON) {
      var out = new ByteArrayOutputStream();
      NdjsonTransport.serve(
          new ByteArrayInputStream(String.join("\n", requests).getBytes(UTF_8)),
          out,
          peer ->
              new ClusterMethods(server.docket())
                  .connect(
                      client.actor(), client.cluster(), peer, RpcConnection.CancelPolicy.REFUSED));
      out.toString(UTF_8).lines().map(Json::parse).forEach(received::add);
    } else if (transport == Transport.HTTP) {
      for (String request : requests) {
        HttpResponse<String> response = http("POST", "/clusters/main", client.actor(), request);
        assertThat(response.statusCode()).isEqualTo(200);
        received.add(Json.parse(response.body()));
      }
    } else {
      try (Socket socket = socket()) {
        for (String request : requests) {
          socket.send(request);
          received.add(socket.next());
        }
        for (int i = 0; i < notifications; i++) {
          received.add(socket.next());
        }
      }
    }
    return received;
  }

  private static String call(int id, String method, String params, Object... values) {
    return json(
            "{'jsonrpc': '2.0', 'id': %s, 'method': %s, 'params': %s}",
            id, method, json(params, values))
        .toString();
  }

  private static String notification(String method, JsonNode params) {
    return RpcResponse.notification(method, params).toString();
  }

  private Socket socket() {
    return new Socket(HTTP, server.url() + "/clusters/main", token(client.actor()));
  }

  private static String token(Actor actor) {
    return SharedKey.of(SECRET).sign(actor, Instant.now().plusSeconds(600));
  }

  private static JsonNode read(String path, Actor actor) throws Exception {
    return Json.parse(http("GET", path, actor, "").body());
  }

  private static HttpResponse<String> http(String method, String path, Actor actor, String body)
      throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(server.url() + path))
            .header("Authorization", "Bearer " + token(actor))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}

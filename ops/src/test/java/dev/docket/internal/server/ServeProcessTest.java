package dev.docket.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.StartupException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.Main;
import dev.docket.internal.token.SharedKey;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The life of one real {@code docket serve}, with a small heap. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(180)
class ServeProcessTest {
  private static final Actor WRITER = Actor.of("wren", "t", "writer", Roles.OPERATOR);

  @TempDir static Path data;
  private static Process process;
  private static BufferedReader errors;
  private static String url;
  private static String token;

  @BeforeAll
  static void serve() throws IOException {
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--data=" + data,
            "--port=0",
            "--blueprint=" + NotesServer.PROGRAM);
    command.environment().clear();
    command.environment().put("DOCKET_TARGETS_TILL_SECRET", "whsec_dGlsbA==");
    process = command.start();
    errors = process.errorReader(UTF_8);
    String line = errors.lines().filter(text -> !text.contains(" INFO ")).findFirst().orElseThrow();
    assertThat(line).startsWith("Docket is serving at http://127.0.0.1:");
    url = line.substring(line.indexOf("http"));
    token = SharedKey.inFolder(data).sign(WRITER, Instant.now().plusSeconds(600));
  }

  @AfterAll
  static void stop() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  @Test
  @Order(1)
  void aSecondDocketOnItsFolderIsRefused() {
    assertThatThrownBy(() -> DocketRuntime.start(DocketSettings.of(Location.folder(data))))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("Another Docket is using");
  }

  @Test
  @Order(2)
  void moreLargeBodiesThanTheHeapHoldsTakeTurns() throws Exception {
    byte[] body = ("{\"commands\": \"" + "A".repeat(16_000_000) + "\"}").getBytes(UTF_8);
    Callable<String> send =
        () ->
            RawHttp.send(url, "POST /actions/plan", token, body, "Content-Length: " + body.length)
                .code();
    ExecutorService senders = Executors.newCachedThreadPool();
    List<Future<String>> answers = senders.invokeAll(Collections.nCopies(8, send));
    senders.shutdown();

    assertThat(answers)
        .map(Future::get)
        .contains("REQUEST_INVALID")
        .isSubsetOf("REQUEST_INVALID", "OVERLOADED");
  }

  @ParameterizedTest
  @Order(2)
  @MethodSource("excesses")
  void whatIsPastALimitIsRefusedAndTheServerLivesOn(
      String route, Supplier<String> body, String said) throws IOException {
    RawHttp answer = RawHttp.send(url, "POST " + route, token, body.get().replace('\'', '"'));
    assertThat(answer.status()).isBetween(400, 499);
    assertThat(answer.message()).contains(said);
    assertThat(RawHttp.send(url, "GET /health", null, "").status()).isEqualTo(200);
  }

  static Stream<Arguments> excesses() {
    String create = "{'action': 'desk.note.create', 'payload': {'title': '%s'}}";
    String attach =
        "{'commands': [{'action': 'desk.note.filing.attach', 'id': 'n', 'evidence': {'page': {'mediaType': 'text/html', 'base64': '%s'}}}]}";
    return Stream.of(
        excess("/query", () -> " ".repeat(2 << 20), "larger than 1048576"),
        excess("/actions/execute", () -> " ".repeat(17 << 20), "larger than 16777216"),
        excess("/actions/execute", () -> "[".repeat(1 << 20), "levels of nesting"),
        excess("/actions/execute", () -> "[" + "{},".repeat(5_000_000) + "{}]", "JSON tokens"),
        excess(
            "/actions/execute",
            () -> "{'commands': " + Collections.nCopies(1_001, create) + "}",
            "1000 commands"),
        excess(
            "/actions/execute",
            () -> "{'commands': [" + create.formatted("a".repeat(3 << 20)) + "]}",
            "characters in all"),
        excess(
            "/actions/execute",
            () -> attach.formatted("A".repeat(15_000_000)),
            "bytes of evidence"),
        excess(
            "/query",
            () -> "{'entity': 'desk.note', 'projection': 'list', 'page': {'limit': 1001}}",
            "limit"));
  }

  private static Arguments excess(String route, Supplier<String> body, String said) {
    return Arguments.of(route, body, said);
  }

  @Test
  @Order(2)
  void aTenantThatStallsEveryThreadItCanLeavesOthersServed() throws Exception {
    List<Socket> held = new ArrayList<>();
    try {
      assertThat(
              holdUntilRefused(
                  held, "POST /query", 100, "Content-Length: 2", "Expect: 100-continue"))
          .isEqualTo(503);
      assertThat(held).hasSizeBetween(200, 230);
      assertThat(
              RawHttp.send(
                      url, "POST /entities/desk.note", tokenOf("other"), "{\"title\": \"Mine\"}")
                  .status())
          .isEqualTo(200);
      assertThat(RawHttp.send(url, "GET /health", null, "").status()).isEqualTo(200);
    } finally {
      for (Socket socket : held) {
        socket.close();
      }
    }
  }

  @Test
  @Order(2)
  void socketsAndStreamsAreCountedForEachTenant() throws Exception {
    List<Socket> held = new ArrayList<>();
    try {
      assertThat(
              holdUntilRefused(
                  held,
                  "GET /clusters/main",
                  101,
                  "Connection: Upgrade",
                  "Upgrade: websocket",
                  "Sec-WebSocket-Version: 13",
                  "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="))
          .isEqualTo(503);
      assertThat(held).hasSizeBetween(100, 120);
      held.add(RawHttp.begin(url, "GET /realtime", tokenOf("other")));
      assertThat(statusOf(held.get(held.size() - 1))).isEqualTo(200);
    } finally {
      for (Socket socket : held) {
        socket.close();
      }
    }
  }

  /**
   * Opens connections for one tenant while they get the status, and returns the first other one.
   */
  private static int holdUntilRefused(
      List<Socket> held, String line, int welcome, String... headers) throws IOException {
    String greedy = tokenOf(UUID.randomUUID().toString());
    int status = welcome;
    while (status == welcome) {
      held.add(RawHttp.begin(url, line, greedy, headers));
      status = statusOf(held.get(held.size() - 1));
    }
    return status;
  }

  private static int statusOf(Socket socket) throws IOException {
    return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
  }

  private static String tokenOf(String tenant, String... roles) {
    return SharedKey.inFolder(data)
        .sign(
            roles.length == 0
                ? Actor.of("wren", tenant, "writer", Roles.OPERATOR)
                : Actor.of("wren", tenant, roles),
            Instant.now().plusSeconds(600));
  }

  @Test
  @Order(3)
  void onlyAMonitorReadsTheMeters() throws IOException {
    assertThat(RawHttp.send(url, "GET /metrics", null, "").status()).isEqualTo(401);
    assertThat(RawHttp.send(url, "GET /metrics", token, "").status()).isEqualTo(403);
    assertThat(RawHttp.send(url, "GET /metrics", tokenOf("t", Roles.MONITOR), "").body())
        .contains(
            "docket_actions_total{",
            "docket_requests_seconds_bucket{",
            "docket_batch_size_count",
            "docket_committing_seconds_total",
            "docket_queue_depth 0",
            "docket_cache_lookups_total{",
            "docket_outbox_age_seconds 0",
            "docket_rebuild_progress 1",
            "docket_capacity_refusals_total{resource=\"bodies\"}",
            "jvm_memory_used_bytes{");
  }

  @Test
  @Order(4)
  void onSigtermItFinishesWhatIsInFlightAndSaysNothing() throws Exception {
    byte[] body = "{\"title\": \"Last\"}".getBytes(UTF_8);
    var closed = new CompletableFuture<Integer>();
    HttpClient.newHttpClient()
        .newWebSocketBuilder()
        .header("Authorization", "Bearer " + token)
        .buildAsync(
            URI.create(url.replace("http", "ws") + "/clusters/main"),
            new WebSocket.Listener() {
              @Override
              public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
                closed.complete(code);
                return null;
              }
            })
        .join();
    Socket stream = RawHttp.begin(url, "GET /realtime", token);
    assertThat(statusOf(stream)).isEqualTo(200);
    String proceed = "HTTP/1.1 100 \r\n\r\n";
    try (stream;
        Socket socket =
            RawHttp.begin(
                url,
                "POST /entities/desk.note",
                token,
                "Content-Length: " + body.length,
                "Expect: 100-continue")) {
      assertThat(socket.getInputStream().readNBytes(proceed.length()))
          .asString(UTF_8)
          .isEqualTo(proceed);
      process.toHandle().destroy();
      awaitClosedPort();
      socket.getOutputStream().write(body);
      assertThat(RawHttp.read(socket).status()).isEqualTo(200);
      stream.getInputStream().readAllBytes();
      assertThat(closed.get()).isEqualTo(1001);
    }

    assertThat(errors.lines()).allMatch(line -> line.contains("Compacting"));
    assertThat(process.getInputStream()).isEmpty();
    process.waitFor();
    try (var reopened = DocketRuntime.start(DocketSettings.of(Location.folder(data)))) {
      assertThat(reopened.call(new RunQuery(WRITER, QueryRequest.of("desk.note", "list"))).total())
          .isOne();
    }
  }

  private static void awaitClosedPort() throws InterruptedException {
    try {
      while (true) {
        RawHttp.begin(url, "GET /health", null).close();
        Thread.sleep(20);
      }
    } catch (IOException closed) {
      // It takes no more requests.
    }
  }
}

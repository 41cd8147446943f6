package com.example.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the application's jar, and calls it as a signed-in browser would. */
@Timeout(60)
class HostIT {
  private static final Path JAR = Path.of(System.getProperty("host.jar"));
  private static final Path LOG = JAR.resolveSibling("host.log");
  private static final String NOTES = "/docket/entities/desk.note";
  private static final String LIST = "{\"entity\": \"desk.note\", \"projection\": \"list\"}";

  private static Process host;
  private static String origin;
  private static HttpClient ann;

  @BeforeAll
  static void start(@TempDir Path data) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    host =
        new ProcessBuilder(
                java,
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                JAR.toString(),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--docket.data=" + data)
            .redirectErrorStream(true)
            .redirectOutput(LOG.toFile())
            .start();
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> !host.isAlive() || Files.readString(LOG).contains("Started HostApplication"));
    String log = Files.readString(LOG);
    var port = Pattern.compile("Tomcat started on port (\\d+)").matcher(log);
    assertThat(host.isAlive() && port.find()).as(log).isTrue();
    origin = "http://127.0.0.1:" + port.group(1);
    ann = signIn("ann");
  }

  @AfterAll
  static void stop() throws InterruptedException {
    host.destroy();
    host.waitFor();
  }

  @Test
  void theStarterBringsNoLibraryThatBootWouldActOn() throws IOException {
    try (var jar = new ZipFile(JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.contains("/docket-spring-boot-starter-"))
          .noneMatch(name -> name.matches(".*/(jooq|flyway|xstream|axon-server).*"));
    }
  }

  @Test
  void actuatorShowsDocket() {
    String health = send(ann, get("/actuator/health")).body();
    assertThat(JsonPath.<String>read(health, "$.components.docket.status")).isEqualTo("UP");
  }

  /** There are more of them than the application's pool has connections. */
  @Test
  void concurrentCommandsLeaveThePolicyAConnection() {
    List<CompletableFuture<HttpResponse<String>>> sent =
        IntStream.range(0, 32)
            .mapToObj(
                i ->
                    ann.sendAsync(post("/notes?id=burst" + i, "").build(), BodyHandlers.ofString()))
            .toList();
    assertThat(sent.stream().map(answer -> answer.join().body())).containsOnly("created");
    assertThat(send(signIn("mallory"), post("/notes?id=banned", "")).body()).contains("POLICY");
  }

  @Test
  void aProcessorWithTheApplicationsTokenStoreFollowsTheEvents() {
    send(ann, post("/notes?id=followed", ""));
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> send(ann, get("/notes")).body().contains("followed"));
  }

  @Test
  void theSignedInUserWritesAndReadsThroughTheRoutes() {
    String file = JsonPath.read(ok(post("/docket/files?name=a.txt", "scanned")), "$.file");
    ok(post(NOTES + "?id=own", "{\"title\": \"Zoë\", \"scan\": \"" + file + "\"}"));
    assertThat(ok(get("/docket/files/desk.note/list/own/scan"))).isEqualTo("scanned");
    assertThat(ok(get(NOTES + "/projections/list?title=Zo%C3%AB"))).contains("\"author\":\"ann\"");
    assertThat(ok(post("/docket/query/export", LIST))).contains("Zoë");
    assertThat(ok(get("/docket/openapi.json"))).contains("desk.note");
    assertThat(ok(get("/docket/console/"))).contains("<html");
    assertThat(ok(get("/docket/health"))).contains("true");
    String tools = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}";
    assertThat(
            ok(post("/docket/mcp", tools).header("Accept", "application/json, text/event-stream")))
        .contains("inputSchema");
    assertThat(send(ann, get("/docket/absent")).body()).contains("NOT_FOUND");
    assertThat(send(ann, post("/docket/query", "{")).statusCode()).isEqualTo(400);
    assertThat(send(ann, get("/docket/query")).statusCode()).isEqualTo(405);
  }

  @Test
  void aLiveQueryStreams() throws Exception {
    try (var lines =
        ann.send(post("/docket/query/live", LIST).build(), BodyHandlers.ofLines()).body()) {
      send(ann, post("/notes?id=streamed", ""));
      assertThat(lines.anyMatch(line -> line.contains("streamed"))).isTrue();
    }
  }

  @Test
  void aVisitorWhoHasNotSignedInIsNoActor() {
    assertThat(send(HttpClient.newHttpClient(), post("/docket/query", LIST)).statusCode())
        .isEqualTo(401);
    assertThat(send(HttpClient.newHttpClient(), get("/docket/adapters")).statusCode())
        .as("The application's own rule redirects to its sign-in")
        .isEqualTo(302);
  }

  @Test
  void aPageOfAnotherOriginCannotUseTheSession() {
    String other = "http://127.0.0.1:1";
    for (String[] header :
        new String[][] {
          {"Sec-Fetch-Site", "cross-site"},
          {"Sec-Fetch-Site", "same-site"},
          {"Origin", other},
          {"Origin", "null"}
        }) {
      HttpResponse<String> forged =
          send(ann, post(NOTES, "{\"title\": \"forged\"}").headers(header));
      assertThat(forged.statusCode()).isEqualTo(403);
      assertThat(forged.body()).contains("another origin");
    }
    assertThat(ok(post("/docket/query", LIST).header("Origin", origin))).doesNotContain("forged");
    ok(post("/docket/query", LIST).header("Sec-Fetch-Site", "same-origin"));

    HttpClient operator = signIn("operator");
    openSocket(operator, origin).abort();
    assertThatThrownBy(() -> openSocket(operator, other))
        .hasCauseInstanceOf(WebSocketHandshakeException.class);
  }

  private static WebSocket openSocket(HttpClient browser, String page) {
    URI cluster = URI.create(origin.replace("http", "ws") + "/docket/clusters/main");
    return browser
        .newWebSocketBuilder()
        .header("Origin", page)
        .buildAsync(cluster, new WebSocket.Listener() {})
        .join();
  }

  private static HttpClient signIn(String name) {
    HttpClient browser = HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    send(
        browser,
        post("/login", "password=secret&username=" + name)
            .setHeader("Content-Type", "application/x-www-form-urlencoded"));
    return browser;
  }

  private static HttpRequest.Builder get(String path) {
    return HttpRequest.newBuilder(URI.create(origin + path)).version(HttpClient.Version.HTTP_1_1);
  }

  private static HttpRequest.Builder post(String path, String body) {
    return get(path).POST(BodyPublishers.ofString(body));
  }

  private static String ok(HttpRequest.Builder request) {
    HttpResponse<String> response = send(ann, request);
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
    return response.body();
  }

  private static HttpResponse<String> send(HttpClient browser, HttpRequest.Builder request) {
    return browser.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }
}

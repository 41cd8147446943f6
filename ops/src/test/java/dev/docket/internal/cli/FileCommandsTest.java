package dev.docket.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Files through the command line, HTTP and scenarios. */
class FileCommandsTest {
  private static final String PROGRAM =
      """
      blueprint: desk
      roles: [clerk]
      modules:
        d:
          entities:
            paper:
              facets:
                identity:
                  fields:
                    scan: {type: file, maxBytes: 1000}
                  actions:
                    create: {roles: [clerk]}
                    count:
                      roles: [clerk]
                      input: {pages: {type: list, of: {type: file, mediaTypes: [text/*], maxBytes: 10}}}
                      output: {sizes: "input.pages.map(page, page.bytes)"}
              projections:
                list: {roles: [clerk], fields: [scan]}
      """;

  @TempDir private static Path folder;
  private static Server server;
  private static String token;

  @BeforeAll
  static void start() throws IOException {
    Path program = Files.writeString(folder.resolve("desk.yaml"), PROGRAM);
    Path data = folder.resolve("data");
    server =
        Server.startIsolated(
            Map.of(
                "docket.data",
                data.toString(),
                "docket.blueprint",
                program.toString(),
                "server.port",
                "0"));
    token =
        SharedKey.inFolder(data).sign(Actor.of("cy", "t", "clerk"), Instant.now().plusSeconds(600));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void actUploadsAndDownloadSaves() throws IOException {
    Path scan = Files.writeString(folder.resolve("=a + b.txt"), "page");
    Path copy = folder.resolve("copy");

    assertThat(run("act", "paper.create", "a/1", "scan=@" + scan, "--key", "ké").status()).isZero();
    assertThat(run("act", "paper.create", "a/1", "scan=@" + scan, "--key", "ké", "--json").out())
        .containsPattern("\"deduped\" ?: true");
    assertThat(run("act", "paper.count", "a/1", "pages=@" + scan + ",@" + scan).out())
        .contains("[4,4]");
    assertThat(run("download", "paper", "a/1", "scan", copy).status()).isZero();

    assertThat(copy).hasContent("page");
    assertThat(run("download", "paper", "a/1", "scan", copy).err()).contains("exists already");
    assertThat(run("act", "paper.create", "scan=@" + folder.resolve("none")).err())
        .contains("no such file");
    assertThat(run("query", "paper").out()).contains("=a + b.txt (4 bytes)");
    String csv = run("query", "paper", "--csv").out();
    assertThat(csv).contains("\"'=a + b.txt\"");
    CommandResult loaded =
        run(
            "load",
            "paper",
            Files.writeString(folder.resolve("papers.csv"), csv.replace("a/1", "a2")));
    assertThat(loaded.out() + loaded.err()).contains("holds only the names of files");
  }

  @Test
  void aDownloadIsAnAttachmentThatNoBrowserRuns() throws Exception {
    String name = "../é\";\u202E%0d.html";
    JsonNode upload =
        Json.parse(
            post("/files?name=" + URLEncoder.encode(name, UTF_8), "text/html", "<script>").body());
    assertThat(
            post(
                    "/entities/d.paper",
                    "application/json",
                    Json.text(Map.of("scan", upload.get("file"))))
                .statusCode())
        .isLessThan(300);
    String id =
        Json.parse(run("query", "paper", "--json").out())
            .path("rows")
            .valueStream()
            .filter(row -> row.at("/scan/name").asString("").equals(name))
            .findFirst()
            .orElseThrow()
            .get("id")
            .asString();

    HttpResponse<String> answer = send(request("/files/d.paper/list/" + id + "/scan"));

    assertThat(answer.body()).isEqualTo("<script>");
    assertThat(answer.headers().firstValue("Content-Type")).contains("text/html");
    assertThat(answer.headers().firstValue("X-Content-Type-Options")).contains("nosniff");
    assertThat(answer.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("sandbox");
    assertThat(answer.headers().firstValue("Content-Disposition").orElseThrow())
        .startsWith("attachment;")
        .endsWith("filename*=UTF-8''_%C3%A9_%3B_%250d.html");
  }

  @Test
  void anUploadsTypeFollowsItsNameAndBadOnesAreRefused() throws Exception {
    assertThat(post("/files?name=A.PDF", "application/x-www-form-urlencoded", "a=b").body())
        .contains("application/pdf", "\"bytes\":3");
    assertThat(post("/files", "text/plain", "x").statusCode()).isEqualTo(400);
    assertThat(post("/files?name=a", "multipart/form-data; boundary=x", "x").body())
        .contains("not a form");
    assertThat(post("/files?name=a", "nonsense", "x").body()).contains("must be a media type");
    assertThat(post("/files?name=a", "text/plain", "x".repeat(1001)).statusCode()).isEqualTo(413);
    var chunked =
        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[1001]));
    assertThat(send(request("/files?name=a").POST(chunked)).statusCode()).isEqualTo(413);
  }

  @Test
  void aScenarioWritesAFileInItsPayload() throws IOException {
    Path scenarios =
        Files.writeString(
            folder.resolve("desk.test.yaml"),
            """
            actors: {cy: [clerk]}
            given:
              - {as: cy, action: d.paper.create, id: a, payload: {scan: {name: a.pdf, base64: AAEC}}}
            scenarios:
              Counts:
                when: {as: cy, action: d.paper.identity.count, id: a, payload: {pages: [{name: b.txt, text: é}]}}
                then:
                  output: {sizes: [2]}
                  queries:
                    - {as: cy, entity: d.paper, projection: list, rows: [{scan: {mediaType: application/pdf, bytes: 3}}]}
              Refuses:
                when: {as: cy, action: d.paper.identity.count, id: a, payload: {pages: [{name: b, mediaType: a/b, text: x}]}}
                then: {outcome: PAYLOAD_INVALID}
            """);

    assertThat(run("test", scenarios).out()).contains("2 passed, 0 failed");
  }

  private static CommandResult run(Object... arguments) {
    return CommandResult.in(Map.of("DOCKET_URL", server.url(), "DOCKET_TOKEN", token), arguments);
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(server.url() + path))
        .header("Authorization", "Bearer " + token);
  }

  private static HttpResponse<String> post(String path, String type, String body) throws Exception {
    return send(
        request(path).header("Content-Type", type).POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}

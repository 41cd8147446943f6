package dev.docket.internal.server;

import static dev.docket.internal.server.NotesServer.URL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class HttpRoutesTest {
  private static final String NOTES = "/entities/desk.note";
  private static final String LIST = NOTES + "/projections/list";

  private final String token = NotesServer.newToken();
  private final ServerClient client = new ServerClient(URL, token);

  @Test
  void aFacadeRouteAndTheGeneralRouteSendTheSameRequest() {
    create("n", "Note");
    JsonNode first =
        client
            .send(
                "POST",
                NOTES + "/n/filing/charge",
                Map.of("amount", "2.50"),
                "Idempotency-Key",
                "k")
            .orElseThrow();
    JsonNode again = client.post("/actions/execute", charge("2.50").withKey("k"));

    assertThat(again.path("deduped").asBoolean()).isTrue();
    assertThat(again.path("recordId")).isEqualTo(first.path("recordId"));
    assertThat(client.get(LIST))
        .isEqualTo(client.post("/query", Map.of("entity", "desk.note", "projection", "list")));
  }

  @Test
  void aRefusalIsItsRecordUnderTheErrorsStatus() {
    create("n", "Note");
    ServerClient.Reply refused =
        client.send("POST", "/actions/execute", charge("-1"), "X-Correlation-Id", "c-1");

    assertThat(refused.status()).isEqualTo(422);
    assertThat(refused.body().path("status").asString()).isEqualTo("denied");
    assertThat(refused.body().at("/error/metadata/correlationId").asString()).isEqualTo("c-1");
    JsonNode explanation =
        client.get("/actions/records/" + refused.body().path("recordId").asString() + "/explain");
    assertThat(explanation.path("status").asString()).isEqualTo("denied");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/actions/plan", "/actions/preflight"})
  void aRehearsalAnswers200AndWritesNothing(String route) {
    create("n", "Note");
    assertThat(client.post(route, charge("1")).path("ok").asBoolean()).isTrue();
    assertThat(client.post(route, charge("-1")).at("/error/code").asString())
        .isEqualTo("RULE_FAILED");
    assertThat(client.get(LIST + "/n").path("price").asString()).isEqualTo("0.00");
  }

  @Test
  void aKeyInTheHeaderMeansWhatItDoesInTheBody() throws IOException {
    create("n", "Note");
    client.post("/actions/execute", charge("1").withKey("clé"));
    RawHttp again =
        RawHttp.send(
            URL, "POST /actions/execute", token, Json.text(charge("1")), "Idempotency-Key: clé");
    assertThat(again.json().path("deduped").asBoolean()).isTrue();
    assertThat(
            client
                .send("POST", "/actions/execute", charge("1").withKey("a"), "Idempotency-Key", "b")
                .status())
        .isEqualTo(400);
  }

  @Test
  void ifMatchGuardsAChange() {
    long version = create("n", "Note").at("/results/0/version").asLong();
    Map<String, String> change = Map.of("title", "New");

    assertThat(client.send("PATCH", NOTES + "/n", change, "If-Match", "soon").status())
        .isEqualTo(400);
    assertThat(
            client.send("PATCH", NOTES + "/n", change, "If-Match", "\"" + version + "\"").status())
        .isEqualTo(200);
    assertThat(client.send("DELETE", NOTES + "/n", null, "If-Match", "" + version).status())
        .isEqualTo(409);
    assertThat(client.send("DELETE", NOTES + "/n", null).status()).isEqualTo(200);
    assertThat(client.send("GET", LIST + "/n", null).status()).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a/b",
        "a\\b",
        "a;b=c",
        "a.json",
        ".",
        "..",
        "../..",
        "100%",
        "%2F",
        "a+b c",
        "?#",
        "Zoë😀",
        "projections"
      })
  void anIdIsFreeText(String id) {
    create(id, "Old");
    client.send("PATCH", NOTES + "/" + encode(id), Map.of("title", "New")).orElseThrow();
    client.post(NOTES + "/" + encode(id) + "/filing/charge", Map.of("amount", 1));

    JsonNode row = client.get(LIST + "/" + encode(id));
    assertThat(List.of("id", "title", "price"))
        .map(name -> row.path(name).asString())
        .containsExactly(id, "New", "1.00");
  }

  @Test
  void aBareSemicolonNeverNamesAnotherInstance() {
    create("a", "Short");
    create("a;b", "Long");
    client.send("DELETE", NOTES + "/a;b", null).orElseThrow();
    assertThat(client.get(LIST).path("rows").findValuesAsString("id")).containsExactly("a");
  }

  @Test
  void aListIsFilteredByItsFieldsAndByAFilter() {
    List.of("a", "b", "c").forEach(id -> create(id, "x & y"));
    create("d", "other");
    String title = "title=" + encode("x & y");
    String filter = "filter=" + encode("{\"field\": \"id\", \"op\": \"ne\", \"value\": \"b\"}");
    JsonNode first = client.get(LIST + "?limit=1&version=1&" + title + "&" + filter);
    String after = "&after=" + encode(first.at("/page/next").asString());
    JsonNode second = client.get(LIST + "?" + filter + "&" + title + "&version=1" + after);

    assertThat(first.path("rows").findValuesAsString("id")).containsExactly("a");
    assertThat(second.path("rows").findValuesAsString("id")).containsExactly("c");
  }

  @Test
  void aListIsSearchedSortedAndPaged() {
    List.of("red fox", "red hen", "red ant", "blue jay").forEach(title -> create(title, title));
    String query = LIST + "?search=RED&sort=price,-title&limit=2";
    JsonNode first = client.get(query);
    JsonNode second = client.get(query + "&after=" + encode(first.at("/page/next").asString()));

    assertThat(first.path("rows").findValuesAsString("title"))
        .containsExactly("red hen", "red fox");
    assertThat(second.path("rows").findValuesAsString("title")).containsExactly("red ant");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "application/x-www-form-urlencoded",
        "text/plain; charset=latin1",
        "multipart/form-data",
        "nonsense"
      })
  void aBodyIsExactUtf8JsonWhateverItIsCalled(String type) throws IOException {
    String body = "\uFEFF{\"title\": \"é&id=x\",\r\n\"cost\": 9007199254740993.01}";
    RawHttp answer =
        RawHttp.send(
            URL,
            "POST " + NOTES + "?id=n",
            token,
            body,
            "Content-Type: " + type,
            "Accept: image/png");

    assertThat(answer.status()).as(answer.body()).isEqualTo(200);
    assertThat(client.get(LIST + "/n").path("title").asString()).isEqualTo("é&id=x");
    assertThat(client.get(LIST + "/n").path("cost").asString()).isEqualTo("9007199254740993.01");
  }

  @Test
  void evidenceIsDownloadedAndNeverShown() throws IOException {
    create("n", "Note");
    String page = "<script>alert(1)</script>";
    var attach =
        ActionCommand.of("desk.note.filing.attach", "n", Map.of())
            .withEvidence("page", "text/html", page.getBytes(UTF_8));
    JsonNode record = client.post("/actions/execute", ActionRequest.of(attach));
    String line =
        "GET /actions/records/%s/evidence/%s"
            .formatted(
                record.path("recordId").asString(), record.at("/evidence/0/sha256").asString());

    RawHttp answer = RawHttp.send(URL, line, token, "");
    assertThat(answer.body()).isEqualTo(page);
    assertThat(answer.head())
        .contains("Content-Disposition: attachment", "nosniff", "default-src 'none'");
    assertThat(RawHttp.send(URL, line, NotesServer.newToken(), "").status()).isEqualTo(404);
  }

  @Test
  void theManifestNamesTheIdentityAdapterOnce() {
    assertThat(client.get("/manifest").path("adapters").findValuesAsString("name"))
        .containsOnlyOnce("hs256@1");
  }

  private JsonNode create(String id, String title) {
    return client.post(NOTES + "?id=" + encode(id), Map.of("title", title));
  }

  private static ActionRequest charge(String amount) {
    return ActionRequest.of(
        ActionCommand.of("desk.note.filing.charge", "n", Map.of("amount", amount)));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace(".", "%2E");
  }
}

package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import dev.docket.query.Operator;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;

class McpTest {
  private static final String CREATE =
      "{'commands':[{'action':'desk.note.create','id':'n','payload':{'title':'Zoë','cost':12345678901234567890.10}}]}";
  private static final String OVERCHARGE =
      "{'commands':[{'action':'desk.note.filing.charge','id':'n','payload':{'amount':'-1'}}]}";
  private static final String LIST = "{'entity':'desk.note','projection':'list'}";

  private final String token = NotesServer.newToken();
  private final McpSyncClient agent = connect(token);

  @AfterEach
  void disconnect() {
    agent.close();
  }

  @Test
  void anAgentFindsTheToolsAndThenTheDomain() {
    assertThat(agent.listTools().tools())
        .extracting(McpSchema.Tool::name)
        .containsExactly("describe", "query", "preflight", "execute", "explain");
    assertThat(call("describe", "{}", false).at("/entities/0/actions").toString())
        .contains("desk.note.filing.charge");
    JsonNode note = call("describe", "{'entity':'desk.note','id':'none'}", false);
    assertThat(note.path("actions").toString()).contains("amount", "NOT_FOUND");
    assertThat(note.at("/projections/0/projection").asString()).isEqualTo("list");
  }

  @Test
  void aChangeIsExactAndRecordedAsComingByMcp() {
    assertThat(call("preflight", CREATE, false).path("ok").asBoolean()).isTrue();
    assertThat(call("query", LIST, false).path("rows")).isEmpty();

    String record =
        call("execute", CREATE.replace("{'commands'", "{'source':'web','commands'"), false)
            .path("recordId")
            .asString();

    JsonNode row = call("query", LIST, false).at("/rows/0");
    assertThat(row.path("cost").asString()).isEqualTo("12345678901234567890.10");
    assertThat(row.path("title").asString()).isEqualTo("Zoë");
    JsonNode explanation = call("explain", "{'recordId':'" + record + "'}", false);
    assertThat(explanation.path("source").asString()).isEqualTo("mcp");
    assertThat(explanation.path("actor").asString()).isEqualTo("wren");
  }

  @Test
  void nullClearsAField() {
    call("execute", CREATE, false);
    call(
        "execute",
        "{'commands':[{'action':'desk.note.update','id':'n','payload':{'cost':null}}]}",
        false);
    assertThat(call("query", LIST, false).at("/rows/0/cost").isNull()).isTrue();
  }

  @Test
  void aRefusalIsAToolErrorWithTheEnvelopeAndCanBeExplained() {
    call("execute", CREATE, false);
    assertThat(call("preflight", OVERCHARGE, true).at("/error/code").asString())
        .isEqualTo("RULE_FAILED");
    JsonNode record = call("execute", OVERCHARGE, true);
    assertThat(record.at("/error/token").asString()).isEqualTo("desk.note.filing.charge.positive");
    assertThat(
            call("explain", "{'recordId':" + record.path("recordId") + "}", false)
                .path("status")
                .asString())
        .isEqualTo("denied");
    assertThat(call("query", "{'entity':7}", true).at("/error/code").asString())
        .isEqualTo("QUERY_INVALID");
    assertThat(call("explain", "{}", true).at("/error/code").asString())
        .isEqualTo("REQUEST_INVALID");
  }

  @Test
  void anAgentHasOnlyItsTokensRolesAndTenant() {
    call("execute", CREATE, false);
    String stranger =
        SharedKey.inFolder(NotesServer.DATA)
            .sign(Actor.of("sam", "elsewhere"), Instant.now().plusSeconds(60));
    try (McpSyncClient other = connect(stranger);
        McpSyncClient neighbour = connect(NotesServer.newToken())) {
      assertThat(call(other, "describe", "{}", false).path("entities")).isEmpty();
      assertThat(call(other, "execute", CREATE, true).at("/error/code").asString())
          .isEqualTo("ACCESS_DENIED");
      assertThat(call(neighbour, "query", LIST, false).path("rows")).isEmpty();
    }
  }

  @Test
  void onlyAnAuditorHasASubjectsReport() {
    String auditor =
        SharedKey.inFolder(NotesServer.DATA)
            .sign(
                Actor.of("ada", "audited", "writer", Roles.AUDITOR),
                Instant.now().plusSeconds(600));
    try (McpSyncClient client = connect(auditor)) {
      call(client, "execute", CREATE, false);
      JsonNode report = call(client, "subject", "{'entity':'desk.note','id':'n'}", false);
      assertThat(report.at("/instances/0/values/title").asString()).isEqualTo("Zoë");
      assertThat(report.path("records")).hasSize(1);
      assertThat(
              call(client, "subject", "{'entity':'desk.note'}", true).at("/error/code").asString())
          .isEqualTo("REQUEST_INVALID");
    }
    assertThat(connectWithoutHandshake(auditor).listTools().list().tools()).hasSize(6);
  }

  @Test
  void aMessageNeedsATokenButNoSessionAndKeepsToTheLimits() {
    JsonNode list = json("{'jsonrpc':'2.0','id':1,'method':'tools/list'}");
    assertThat(new ServerClient(NotesServer.URL, "x").send("POST", "/mcp", list).status())
        .isEqualTo(401);
    var client = new ServerClient(NotesServer.URL, token);
    JsonNode tools = client.post("/mcp", list).at("/result/tools");
    assertThat(tools).hasSize(5);
    assertThat(tools.findValue("op").path("enum")).hasSize(Operator.values().length);
    assertThat(client.send("GET", "/mcp", null).status()).isEqualTo(405);
    JsonNode deep = json("{'a':".repeat(101) + "1" + "}".repeat(101));
    assertThat(client.send("POST", "/mcp", deep).body().at("/error/code").asString())
        .isEqualTo("REQUEST_INVALID");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{}|-32600",
        "{'jsonrpc':'2.0','id':{},'method':'ping'}|-32600",
        "{'jsonrpc':'2.0','id':1,'method':'tools/call'}|-32602",
        "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'query','arguments':5}}|-32602",
        "{'jsonrpc':'2.0','id':1,'method':'dance'}|-32601"
      })
  void aMalformedMessageGetsAnErrorThatNamesNoInternals(String message, int code) {
    JsonNode answer =
        new ServerClient(NotesServer.URL, token).send("POST", "/mcp", json(message)).body();
    assertThat(answer.at("/error/code").asInt()).isEqualTo(code);
    assertThat(answer.toString()).doesNotContain("java", "modelcontextprotocol");
  }

  @Test
  void aClientOfTheRevisionWithoutAHandshakeIsServedToo() {
    var direct = connectWithoutHandshake(token);
    assertThat(direct.listTools().list().tools()).hasSize(5);
    assertThat(direct.tool("execute").arguments(arguments(CREATE)).call().isError())
        .isNotEqualTo(true);
    assertThat(direct.tool("execute").arguments(arguments(OVERCHARGE)).call().isError()).isTrue();
    JsonNode page =
        Json.tree(direct.tool("query").arguments(arguments(LIST)).call().structuredContent());
    assertThat(page.at("/rows/0/cost").asString()).isEqualTo("12345678901234567890.10");
  }

  private static io.modelcontextprotocol.modern.client.McpSyncClient connectWithoutHandshake(
      String token) {
    var transport =
        HttpClientMcpTransport.builder(URI.create(NotesServer.URL + "/mcp"))
            .requestCustomizer(
                McpHttpRequestCustomizer.fromSync(
                    (request, headers, context) -> headers.set("Authorization", "Bearer " + token)))
            .build();
    return io.modelcontextprotocol.modern.client.McpClient.sync(transport).build();
  }

  private static McpSyncClient connect(String token) {
    var transport =
        HttpClientStreamableHttpTransport.builder(NotesServer.URL)
            .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + token))
            .build();
    McpSyncClient client =
        McpClient.sync(transport)
            .requestTimeout(Duration.ofMinutes(1))
            .initializationTimeout(Duration.ofMinutes(1))
            .build();
    client.initialize();
    return client;
  }

  private JsonNode call(String tool, String arguments, boolean refused) {
    return call(agent, tool, arguments, refused);
  }

  private static JsonNode call(
      McpSyncClient client, String tool, String arguments, boolean refused) {
    var result =
        client.callTool(
            McpSchema.CallToolRequest.builder(tool).arguments(arguments(arguments)).build());
    JsonNode text = Json.parse(((McpSchema.TextContent) result.content().get(0)).text());
    assertThat(result.isError()).as(text.toString()).isEqualTo(refused);
    assertThat(Json.tree(result.structuredContent())).isEqualTo(text);
    return text;
  }

  private static Map<String, Object> arguments(String text) {
    return Json.MAPPER.convertValue(json(text), new TypeReference<>() {});
  }

  private static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }
}

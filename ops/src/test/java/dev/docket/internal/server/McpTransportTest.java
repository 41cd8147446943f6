package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The headers that MCP's streamable HTTP has a server check. */
class McpTransportTest {
  private static final String LATEST = "2026-07-28";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final String token = NotesServer.newToken();

  @ParameterizedTest
  @ValueSource(strings = {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", LATEST})
  void everyVersionServesItsOwnOriginAndNoOther(String version) throws Exception {
    ObjectNode list = version.equals(LATEST) ? listNaming(version) : message("tools/list");
    assertThat(body(post(list, version)).at("/result/tools")).hasSize(5);
    assertThat(body(post(list, version, "Origin", NotesServer.URL)).at("/result/tools")).hasSize(5);
    for (String other : new String[] {"https://other.example", "http://127.0.0.1:1", "null"}) {
      HttpResponse<String> refused = post(list, version, "Origin", other);
      assertThat(refused.statusCode()).isEqualTo(403);
      assertThat(refused.body()).contains("docket.mcp.allowed-origins");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2025-06-18", LATEST})
  void anErrorCarriesTheRequestsCorrelationId(String version) throws Exception {
    for (String tool : new String[] {"explain", "execute"}) {
      ObjectNode call = version.equals(LATEST) ? listNaming(version) : message("");
      ObjectNode params = call.put("method", "tools/call").withObject("/params").put("name", tool);
      ObjectNode arguments = params.putObject("arguments");
      if (tool.equals("execute")) {
        arguments.putArray("commands").addObject().put("action", "desk.note.undeclared");
      }

      JsonNode answer = body(post(call, version, "Mcp-Name", tool, "X-Correlation-Id", "c-7"));

      assertThat(answer.at("/result/structuredContent/error/metadata/correlationId").asString(""))
          .as("%s", answer)
          .isEqualTo("c-7");
    }
  }

  @Test
  void anUnknownVersionGets400WithTheKnownOnes() throws Exception {
    ObjectNode notification = message("notifications/initialized").without("id");
    for (ObjectNode message :
        new ObjectNode[] {message("tools/list"), listNaming("1999-01-01"), notification}) {
      HttpResponse<String> refused = post(message, "1999-01-01");
      assertThat(refused.statusCode()).isEqualTo(400);
      assertThat(body(refused).at("/error/code").asInt()).isEqualTo(-32022);
      assertThat(body(refused).at("/error/data/requested").asString()).isEqualTo("1999-01-01");
      assertThat(body(refused).at("/error/data/supported").toString())
          .contains(LATEST, "2025-06-18");
    }
  }

  @Test
  void theHeaderAndTheMessageMustNameTheSameVersion() throws Exception {
    assertThat(post(message("tools/list"), LATEST).statusCode()).isEqualTo(400);
    assertThat(post(listNaming(LATEST), "2025-06-18").statusCode()).isEqualTo(400);
  }

  @Test
  void initializeAnswersAnUnknownVersionWithAKnownOne() throws Exception {
    ObjectNode hello = message("initialize");
    ObjectNode params = hello.putObject("params").put("protocolVersion", "2099-01-01");
    params.putObject("capabilities");
    params.putObject("clientInfo").put("name", "agent").put("version", "1");
    assertThat(body(post(hello, "2099-01-01")).at("/result/protocolVersion").asString())
        .isEqualTo("2025-11-25");
  }

  private static ObjectNode message(String method) {
    return Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", method);
  }

  private static ObjectNode listNaming(String version) {
    ObjectNode list = message("tools/list");
    list.putObject("params")
        .putObject("_meta")
        .put("io.modelcontextprotocol/protocolVersion", version)
        .putObject("io.modelcontextprotocol/clientCapabilities");
    return list;
  }

  private HttpResponse<String> post(ObjectNode message, String version, String... header)
      throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(NotesServer.URL + "/mcp"))
            .header("Authorization", "Bearer " + token)
            .header("MCP-Protocol-Version", version)
            .header("Mcp-Method", message.get("method").asString())
            .POST(HttpRequest.BodyPublishers.ofString(Json.text(message)));
    if (header.length > 0) {
      request.headers(header);
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static JsonNode body(HttpResponse<String> response) {
    return Json.parse(response.body());
  }
}

package dev.docket.internal.web.mcp;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers one MCP message, and keeps nothing between messages. The SDK has one server for the
 * revisions that begin with {@code initialize}, and another for those that don't.
 */
public final class McpEndpoint {
  private static final List<String> REVISIONS =
      Stream.concat(HandshakeServer.VERSIONS.stream(), Stream.of(HandshakeFreeServer.VERSION))
          .toList();

  private final HandshakeServer withHandshake;
  private final HttpServlet withoutHandshake;

  public McpEndpoint(Docket docket) {
    var tools = new McpTools(docket);
    withHandshake = new HandshakeServer(tools);
    withoutHandshake = HandshakeFreeServer.servlet(tools);
  }

  public void answer(
      Actor actor, ObjectNode message, HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    JsonNode named = message.at("/params/_meta").path("io.modelcontextprotocol/protocolVersion");
    // An initialize request negotiates the version, so its version header is ignored.
    String header =
        message.path("method").asString("").equals("initialize")
            ? null
            : request.getHeader("MCP-Protocol-Version");
    if (header != null && !REVISIONS.contains(header)) {
      McpSupport.write(response, HttpServletResponse.SC_BAD_REQUEST, unsupported(message, header));
    } else if (!named.isMissingNode() || HandshakeFreeServer.VERSION.equals(header)) {
      withoutHandshake.service(new BufferedRequest(request, actor, Json.bytes(message)), response);
    } else {
      withHandshake.answer(McpSupport.context(actor, request), message, response);
    }
  }

  private static ObjectNode unsupported(ObjectNode message, String version) {
    ObjectNode answer = Json.object().put("jsonrpc", "2.0").set("id", message.get("id"));
    answer
        .putObject("error")
        .put("code", ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION)
        .put("message", "Unsupported protocol version")
        .putObject("data")
        .put("requested", version)
        .set("supported", Json.tree(REVISIONS));
    return answer;
  }
}

package dev.docket.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.json.Json;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers one MCP message, and keeps nothing between messages. The SDK has one server for the
 * revisions that begin with {@code initialize}, and another for those that don't.
 */
public final class McpEndpoint {
  static final String PATH = "/mcp";
  static final String NAME = "docket";
  static final String VERSION =
      requireNonNullElse(McpEndpoint.class.getPackage().getImplementationVersion(), "unpackaged");

  /** The SDK's own mapper would take a decimal through a double. */
  static final McpJsonMapper MAPPER =
      new JacksonMcpJsonMapper(
          JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build());

  /** Docket's readers check arguments, so that a wrong one gets the envelope as it does by HTTP. */
  static final JsonSchemaValidator LEFT_TO_DOCKET =
      (schema, value) -> JsonSchemaValidator.ValidationResponse.asValid(null);

  private static final String ACTOR = Actor.class.getName();

  private final HandshakeServer withHandshake;
  private final HttpServlet withoutHandshake;

  public McpEndpoint(Docket docket) {
    var tools = new Tools(docket);
    withHandshake = new HandshakeServer(tools);
    withoutHandshake = DirectServer.servlet(tools);
  }

  public void answer(
      Actor actor, ObjectNode message, HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    boolean namesRevision =
        message.at("/params/_meta").has("io.modelcontextprotocol/protocolVersion");
    if (namesRevision) {
      withoutHandshake.service(new CheckedRequest(request, actor, Json.bytes(message)), response);
    } else {
      withHandshake.answer(context(actor), message, response);
    }
  }

  static McpTransportContext context(Actor actor) {
    return McpTransportContext.create(Map.of(ACTOR, actor));
  }

  static Actor actor(McpTransportContext context) {
    return (Actor) requireNonNull(context.get(ACTOR));
  }
}

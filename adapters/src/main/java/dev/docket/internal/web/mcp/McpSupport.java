package dev.docket.internal.web.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.identity.Actor;
import dev.docket.internal.web.http.DocketHeaders;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** What the two MCP servers have in common: their identity, JSON mapper and request context. */
final class McpSupport {
  static final String PATH = "/mcp";
  static final String NAME = "docket";
  static final String VERSION =
      requireNonNullElse(McpSupport.class.getPackage().getImplementationVersion(), "unpackaged");

  /** The SDK's own mapper would take a decimal through a double. */
  static final McpJsonMapper MAPPER =
      new JacksonMcpJsonMapper(
          JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build());

  /** Docket's readers check arguments, so that a wrong one gets the envelope as it does by HTTP. */
  static final JsonSchemaValidator NO_SCHEMA_VALIDATION =
      (schema, value) -> JsonSchemaValidator.ValidationResponse.asValid(null);

  private static final String CALLER = McpTools.Caller.class.getName();

  private McpSupport() {}

  static void write(HttpServletResponse response, int status, Object answer) throws IOException {
    byte[] body = MAPPER.writeValueAsBytes(answer);
    response.setStatus(status);
    response.setContentType("application/json");
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  static McpTransportContext context(Actor actor, HttpServletRequest request) {
    var caller =
        new McpTools.Caller(
            actor, DocketHeaders.correlationId(request), DocketHeaders.lineage(request));
    return McpTransportContext.create(Map.of(CALLER, caller));
  }

  static McpTools.Caller caller(McpTransportContext context) {
    return (McpTools.Caller) requireNonNull(context.get(CALLER));
  }
}

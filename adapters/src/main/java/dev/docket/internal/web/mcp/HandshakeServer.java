package dev.docket.internal.web.mcp;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.json.Json;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The tools for clients that begin with {@code initialize}. It gives out no session. The SDK's
 * servlet for these revisions is not used: it answers a malformed message with a stack trace.
 */
final class HandshakeServer {
  /** Oldest first. */
  static final List<String> VERSIONS =
      List.of(
          ProtocolVersions.MCP_2024_11_05,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_11_25);

  private static final Logger LOG = LoggerFactory.getLogger(HandshakeServer.class);

  private final McpStatelessServerHandler handler;
  private final McpStatelessServerHandler auditorHandler;

  /** Takes the handler that the SDK builds. */
  private static final class Transport implements McpStatelessServerTransport {
    private @Nullable McpStatelessServerHandler handler;

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
      this.handler = handler;
    }

    @Override
    public List<String> protocolVersions() {
      return VERSIONS;
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }

  HandshakeServer(McpTools tools) {
    handler = handler(tools, false);
    auditorHandler = handler(tools, true);
  }

  private static McpStatelessServerHandler handler(McpTools tools, boolean auditor) {
    var transport = new Transport();
    var server =
        McpServer.sync(transport)
            .serverInfo(McpSupport.NAME, McpSupport.VERSION)
            .instructions(tools.instructions())
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
            .jsonMapper(McpSupport.MAPPER)
            .jsonSchemaValidator(McpSupport.NO_SCHEMA_VALIDATION)
            .validateToolInputs(false)
            .immediateExecution(true);
    for (McpSchema.Tool tool : tools.definitions(McpSchema.Tool.class, auditor)) {
      server.toolCall(
          tool,
          (context, call) ->
              result(tools.call(tool.name(), McpSupport.caller(context), call.arguments())));
    }
    server.build();
    return requireNonNull(transport.handler);
  }

  void answer(McpTransportContext context, ObjectNode message, HttpServletResponse response)
      throws IOException {
    JsonNode id = message.path("id");
    if (!message.path("jsonrpc").asString("").equals("2.0")
        || !message.path("method").isString()
        || !(id.isMissingNode() || id.isString() || id.isInt() || id.isLong())) {
      ObjectNode error = Json.object().put("jsonrpc", "2.0").putNull("id");
      error
          .putObject("error")
          .put("code", ErrorCodes.INVALID_REQUEST)
          .put("message", "The body is not a JSON-RPC request or notification.");
      McpSupport.write(response, HttpServletResponse.SC_BAD_REQUEST, error);
    } else if (id.isMissingNode()) {
      // With no session and no stream, a notification has nothing to act on.
      response.setStatus(HttpServletResponse.SC_ACCEPTED);
    } else {
      var request = McpSupport.MAPPER.convertValue(message, McpSchema.JSONRPCRequest.class);
      McpSupport.write(response, HttpServletResponse.SC_OK, handle(context, request));
    }
  }

  /** Tools report their own failures as results, so an exception here means a malformed message. */
  private McpSchema.JSONRPCResponse handle(
      McpTransportContext context, McpSchema.JSONRPCRequest request) {
    try {
      return requireNonNull(
          (McpSupport.caller(context).isAuditor() ? auditorHandler : handler)
              .handleRequest(context, request)
              .contextWrite(reactor -> reactor.put(McpTransportContext.KEY, context))
              .block());
    } catch (McpError refused) {
      return McpSchema.JSONRPCResponse.error(request.id(), refused.getJsonRpcError());
    } catch (RuntimeException malformed) {
      LOG.debug("An MCP request was not understood", malformed);
      return McpSchema.JSONRPCResponse.error(
          request.id(),
          new JSONRPCError(ErrorCodes.INVALID_PARAMS, "The params do not fit the method."));
    }
  }

  private static McpSchema.CallToolResult result(McpTools.ToolResult answer) {
    return McpSchema.CallToolResult.builder()
        .addTextContent(Json.text(answer.body()))
        .structuredContent(answer.body())
        .isError(answer.refused())
        .build();
  }
}

package dev.docket.mcp;

import dev.docket.json.Json;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.HttpServletStatelessServerTransport;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.servlet.http.HttpServlet;

/** The tools for clients that begin with {@code initialize}. It gives out no session. */
final class HandshakeServer {
  private HandshakeServer() {}

  static HttpServlet servlet(Tools tools) {
    var transport =
        HttpServletStatelessServerTransport.builder()
            .jsonMapper(McpEndpoint.MAPPER)
            .messageEndpoint(McpEndpoint.PATH)
            .contextExtractor(McpEndpoint::context)
            .build();
    var server =
        McpServer.sync(transport)
            .serverInfo(McpEndpoint.NAME, McpEndpoint.VERSION)
            .instructions(tools.instructions())
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
            .jsonMapper(McpEndpoint.MAPPER)
            .jsonSchemaValidator(McpEndpoint.LEFT_TO_DOCKET)
            .validateToolInputs(false)
            .immediateExecution(true);
    for (McpSchema.Tool tool : tools.definitions(McpSchema.Tool.class)) {
      server.toolCall(
          tool,
          (context, call) ->
              result(tools.call(tool.name(), McpEndpoint.actor(context), call.arguments())));
    }
    server.build();
    return transport;
  }

  private static McpSchema.CallToolResult result(Tools.Answer answer) {
    return McpSchema.CallToolResult.builder()
        .addTextContent(Json.text(answer.body()))
        .structuredContent(answer.body())
        .isError(answer.refused())
        .build();
  }
}

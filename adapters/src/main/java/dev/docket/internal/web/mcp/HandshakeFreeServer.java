package dev.docket.internal.web.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import jakarta.servlet.http.HttpServlet;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Serves the tools to clients that skip the handshake and name a protocol version in each request.
 */
final class HandshakeFreeServer implements McpSyncToolRepository {
  static final String VERSION = McpSchema.LATEST_PROTOCOL_VERSION;

  private final McpTools tools;
  private final List<McpSchema.Tool> definitions;
  private final List<McpSchema.Tool> auditorDefinitions;

  private HandshakeFreeServer(McpTools tools) {
    this.tools = tools;
    definitions = tools.definitions(McpSchema.Tool.class, false);
    auditorDefinitions = tools.definitions(McpSchema.Tool.class, true);
  }

  static HttpServlet servlet(McpTools tools) {
    McpServer server =
        McpServer.builder()
            .serverInfo(
                McpSchema.Implementation.builder(McpSupport.NAME, McpSupport.VERSION).build())
            .instructions(tools.instructions())
            // No tool hands out state, but without a key the SDK warns that nodes cannot share it.
            .requestStateCodec(
                HmacRequestStateCodec.builder()
                    .key(Sha256.of(UUID.randomUUID().toString().getBytes(UTF_8)))
                    .jsonMapper(McpSupport.MAPPER)
                    .build())
            .jsonMapper(McpSupport.MAPPER)
            .feature(
                ToolsFeature.ofSync(
                    new HandshakeFreeServer(tools),
                    McpSupport.MAPPER,
                    McpSupport.NO_SCHEMA_VALIDATION,
                    0,
                    McpSchema.CacheScope.PRIVATE))
            .build();
    return HttpServletMcpTransport.builder(server)
        .jsonMapper(McpSupport.MAPPER)
        .endpoint(McpSupport.PATH)
        // The route has checked Origin. The SDK's own check would refuse every one.
        .httpHeaderValidator(headers -> {})
        .contextExtractor(
            request -> McpSupport.context(((BufferedRequest) request).actor(), request))
        .build();
  }

  @Override
  public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
    return ToolsPage.of(definitions(context));
  }

  @Override
  public @Nullable McpSyncTool find(McpRequestContext context, String name) {
    return definitions(context).stream()
        .filter(tool -> tool.name().equals(name))
        .findFirst()
        .map(tool -> McpSyncTool.of(tool, this::call))
        .orElse(null);
  }

  private List<McpSchema.Tool> definitions(McpRequestContext context) {
    return McpSupport.caller(context.transportContext()).isAuditor()
        ? auditorDefinitions
        : definitions;
  }

  private McpSyncResponse<McpSchema.CallToolOutcome> call(
      McpRequestContext context, McpSchema.CallToolRequest call) {
    McpTools.ToolResult answer =
        tools.call(call.name(), McpSupport.caller(context.transportContext()), call.arguments());
    return McpSyncResponse.result(
        McpSchema.CallToolResult.builder()
            .addContent(McpSchema.TextContent.builder(Json.text(answer.body())).build())
            .structuredContent(answer.body())
            .isError(answer.refused())
            .build());
  }
}

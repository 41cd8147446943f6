package dev.docket.http;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.mcp.McpEndpoint;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** MCP's streamable HTTP, behind the token check and the body limits of every other route. */
@RestController
@ConditionalOnClass(name = "io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper")
final class McpRoute {
  /** Made on first use, so that a server without agents never loads the SDK. */
  private final SingletonSupplier<McpEndpoint> endpoint;

  McpRoute(Docket docket) {
    endpoint = SingletonSupplier.of(() -> new McpEndpoint(docket));
  }

  @PostMapping("/mcp")
  void call(
      Actor actor,
      @Body(maxBytes = Body.LARGE_BYTES) ObjectNode message,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, ServletException {
    endpoint.obtain().answer(actor, message, request, response);
  }
}

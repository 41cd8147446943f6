package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.identity.Actor;
import dev.docket.internal.web.http.Body;
import dev.docket.internal.web.http.CorsPolicy;
import dev.docket.internal.web.mcp.AllowedOrigins;
import dev.docket.internal.web.mcp.McpEndpoint;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** MCP's streamable HTTP, behind the token check and the body limits of every other route. */
@RestController
@ConditionalOnClass(name = "io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper")
final class McpRoute {
  /** Created on first use, so that a server with no MCP clients never loads the SDK. */
  private final SingletonSupplier<McpEndpoint> endpoint;

  private final AllowedOrigins origins;

  McpRoute(Docket docket, Environment environment) {
    var listed =
        Binder.get(environment).bind(AllowedOrigins.SETTING, Bindable.listOf(String.class));
    List<String> all = new ArrayList<>(listed.orElseGet(List::of));
    all.addAll(new CorsPolicy(environment).origins());
    origins = new AllowedOrigins(all);
    endpoint = SingletonSupplier.of(() -> new McpEndpoint(docket));
  }

  @PostMapping("/mcp")
  void call(
      Actor actor,
      @Body(maxBytes = Body.LARGE_BYTES) ObjectNode message,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, ServletException {
    origins.check(request);
    endpoint.obtain().answer(actor, message, request, response);
  }
}

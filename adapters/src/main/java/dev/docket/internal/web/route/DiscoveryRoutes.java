package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.GetManifest;
import dev.docket.discovery.GetOpenApi;
import dev.docket.discovery.Manifest;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ContextClaims;
import dev.docket.internal.web.http.Body;
import dev.docket.link.Installed;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tells clients what the program offers. */
@RestController
record DiscoveryRoutes(Docket docket, Installed installed) {
  private static final Set<String> TARGET_MEMBERS = Set.of("entity", "id", "context");

  @GetMapping("/manifest")
  Manifest manifest(Actor actor) {
    return docket.call(new GetManifest(actor));
  }

  @PostMapping("/capabilities")
  Manifest capabilities(Actor actor, @Body ObjectNode target) {
    if (!TARGET_MEMBERS.containsAll(target.propertyNames())) {
      throw ErrorCode.REQUEST_INVALID.refusal("The body may have only entity, id and context.");
    }
    ContextClaims.check(target.get("context"), actor);
    return docket.call(new GetCapabilities(actor, text(target, "entity"), text(target, "id")));
  }

  /** The server's URL is only a path, since a proxy may stand between Docket and its clients. */
  @GetMapping("/openapi.json")
  ObjectNode openApi(Actor actor, HttpServletRequest request) {
    String base = request.getContextPath() + request.getServletPath();
    ObjectNode document = Json.tree(docket.call(new GetOpenApi(actor)));
    document.putArray("servers").addObject().put("url", base.isEmpty() ? "/" : base);
    return document;
  }

  /** What {@code docket check --url} links against. */
  @GetMapping("/adapters")
  Installed adapters() {
    return installed;
  }

  private static @Nullable String text(ObjectNode body, String name) {
    JsonNode value = body.path(name);
    if (body.hasNonNull(name) && !value.isString()) {
      throw ErrorCode.REQUEST_INVALID.refusal(name + " must be text.");
    }
    return value.stringValue(null);
  }
}

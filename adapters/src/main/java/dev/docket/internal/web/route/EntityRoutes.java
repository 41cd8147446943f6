package dev.docket.internal.web.route;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.web.http.Body;
import dev.docket.internal.web.http.DocketHeaders;
import dev.docket.value.Values;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Shorter paths for an entity's actions. Each hands a request to the general route. */
@RestController
@RequestMapping(EntityRoutes.PATH)
record EntityRoutes(ActionRoutes actions) {
  static final String PATH = "/entities/{entity:[^.]+\\.[^.]+}";

  private static final Pattern VERSION = Pattern.compile("(\"?)(\\d{1,18})\\1");

  @PostMapping
  ResponseEntity<ActionRecord> create(
      Actor actor, @PathVariable String entity, @Body ObjectNode payload, HttpServletRequest http) {
    UrlParameters.allowOnly(http, "id");
    return execute(actor, entity + ".create", http.getParameter("id"), payload, http);
  }

  @PatchMapping("/{id}")
  ResponseEntity<ActionRecord> update(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String id,
      @Body ObjectNode payload,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http);
    return execute(actor, entity + ".update", id, payload, http);
  }

  @DeleteMapping("/{id}")
  ResponseEntity<ActionRecord> delete(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String id,
      @Body ObjectNode payload,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http);
    return execute(actor, entity + ".delete", id, payload, http);
  }

  @PostMapping("/{id}/{facet}/{action}")
  ResponseEntity<ActionRecord> executeAction(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String id,
      @PathVariable String facet,
      @PathVariable String action,
      @Body ObjectNode payload,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http);
    return execute(actor, String.join(".", entity, facet, action), id, payload, http);
  }

  private ResponseEntity<ActionRecord> execute(
      Actor actor,
      String action,
      @Nullable String id,
      ObjectNode payload,
      HttpServletRequest http) {
    var command = new ActionCommand(action, id, version(http), Values.of(payload), Map.of());
    return actions.execute(actor, ActionRequest.of(command), http);
  }

  private static @Nullable Long version(HttpServletRequest http) {
    String header = DocketHeaders.text(http, HttpHeaders.IF_MATCH);
    if (header == null || header.equals("*")) {
      return null;
    }
    Matcher version = VERSION.matcher(header);
    if (!version.matches()) {
      throw ErrorCode.REQUEST_INVALID.refusal("If-Match must be one version, such as \"3\".");
    }
    return Long.valueOf(version.group(2));
  }
}

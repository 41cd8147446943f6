package dev.docket.internal.web.route;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.web.http.Body;
import dev.docket.internal.web.http.DocketHeaders;
import dev.docket.query.QueryRecord;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Shorter paths for one entity. Each builds a request and hands it to the general route. */
@RestController
@RequestMapping("/entities/{entity:[^.]+\\.[^.]+}")
record EntityRoutes(ActionRoutes actions, QueryRoute queries) {
  private static final Pattern VERSION = Pattern.compile("(\"?)(\\d{1,18})\\1");

  @GetMapping("/projections/{projection}")
  QueryRecord list(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String projection,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http, "search", "sort", "limit", "after", "countUpTo");
    ObjectNode query = query(entity, projection).put("search", http.getParameter("search"));
    ObjectNode page = query.putObject("page").put("after", http.getParameter("after"));
    for (String name : List.of("limit", "countUpTo")) {
      String number = http.getParameter(name);
      if (number != null) {
        // What is not a number goes on as text, for the query's reader to refuse in its own words.
        page.set(name, Json.tree(number.matches("\\d{1,9}") ? Integer.valueOf(number) : number));
      }
    }
    String sort = http.getParameter("sort");
    for (String key : sort == null || sort.isEmpty() ? new String[0] : sort.split(",", -1)) {
      boolean descending = key.startsWith("-");
      query
          .withArrayProperty("sort")
          .addObject()
          .put("field", descending ? key.substring(1) : key)
          .put("dir", descending ? "desc" : "asc");
    }
    return queries.query(actor, query);
  }

  @GetMapping("/projections/{projection}/{id}")
  ObjectNode row(
      Actor actor,
      @PathVariable String entity,
      @PathVariable String projection,
      @PathVariable String id,
      HttpServletRequest http) {
    UrlParameters.allowOnly(http);
    ObjectNode query = query(entity, projection);
    query.putObject("filter").put("field", "id").put("op", "eq").put("value", id);
    return queries.query(actor, query).rows().stream()
        .findFirst()
        .orElseThrow(() -> ErrorCode.NOT_FOUND.refusal("The projection has no row with this id."));
  }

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
    var command = new ActionCommand(action, id, version(http), payload, Map.of());
    return actions.execute(actor, ActionRequest.of(command), http);
  }

  private static ObjectNode query(String entity, String projection) {
    return Json.object().put("entity", entity).put("projection", projection);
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

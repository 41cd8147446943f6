package dev.docket.internal.server;

import static dev.docket.internal.server.NotesServer.URL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.core.annotation.AnnotatedElementUtils.findMergedAnnotation;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import dev.docket.internal.web.route.Routes;
import java.lang.reflect.Method;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Import;
import org.springframework.http.server.PathContainer;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.util.pattern.PathPatternParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds the OpenAPI document to the routes that are served, and to what they answer. */
class OpenApiRoutesTest {
  private final ServerClient client =
      new ServerClient(
          URL,
          SharedKey.inFolder(NotesServer.DATA)
              .sign(
                  Actor.of(
                      "wren",
                      UUID.randomUUID().toString(),
                      "writer",
                      Roles.AUDITOR,
                      Roles.OPERATOR,
                      Roles.ADMIN),
                  Instant.now().plusSeconds(600)));
  private final JsonNode document = client.get("/openapi.json");

  private record Route(String method, String path) {
    /** A program's routes are served by patterns, and all others by the same template. */
    boolean serves(Route documented) {
      return method.equals(documented.method)
          && (path.matches("/(entities|inbound)/.*")
              ? matches(documented.path)
              : equals(documented));
    }

    boolean matches(String other) {
      return PathPatternParser.defaultInstance.parse(path).matches(PathContainer.parsePath(other));
    }
  }

  @Test
  void everyServedRouteButTheConsolesAndTheNodesOwnIsDocumentedAndNoOther() {
    List<Route> served = served();
    List<Route> documented = documented();

    assertThat(served).contains(new Route("post", "/query"));
    assertThat(served)
        .filteredOn(route -> documented.stream().noneMatch(route::serves))
        .as("routes to add to FixedRoutes or OpenApiWriter")
        .isEmpty();
    assertThat(documented)
        .filteredOn(route -> served.stream().noneMatch(each -> each.serves(route)))
        .as("routes that are not served")
        .isEmpty();
    assertThat(document.get("paths").findValuesAsString("operationId")).doesNotHaveDuplicates();
  }

  @Test
  void answersMeetTheirSchemas() {
    String charge =
        "{'commands': [{'action': 'desk.note.filing.charge', 'id': 'n', 'payload': {'amount': 2}}]}";
    String notes = "{'entity': 'desk.note', 'projection': 'list'%s}";
    check("post", "/entities/desk.note?id=n", "{'title': 'First'}");
    check("post", "/entities/desk.note/n/filing/charge", "{'amount': 1}");
    check("post", "/actions/plan", charge);
    String record = check("post", "/actions/execute", charge).get("recordId").asString();
    check("post", "/query", notes.formatted(", 'select': ['cost']"));
    check("post", "/query", notes.formatted(", 'group': {'aggregates': [{'fn': 'count'}]}"));
    check("post", "/origins", "{'entity': 'desk.note', 'ids': ['n'], 'file': 'f'}");
    check("post", "/audit/replay", "{'records': ['" + record + "']}");
    check("post", "/admin/checkpoint", "{}");
    check("post", "/admin/upgrade", "{}");
    check("post", "/deployment", "{'jsonrpc': '2.0', 'id': 1, 'method': 'history'}");
    for (String path :
        List.of(
            "/entities/desk.note/projections/list?title=First",
            "/entities/desk.note/projections/list/n",
            "/actions/records/" + record + "/explain",
            "/audit/records",
            "/audit/records/" + record + "/chain",
            "/audit/instances/desk.note/n",
            "/admin/erasures",
            "/effects",
            "/clusters",
            "/adapters",
            "/manifest",
            "/health")) {
      check("get", path, null);
    }
  }

  private JsonNode check(String method, String url, String body) {
    JsonNode answer =
        body == null ? client.get(url) : client.post(url, Json.parse(body.replace('\'', '"')));
    Route route =
        documented().stream()
            .filter(each -> each.method.equals(method) && each.matches(url.split("\\?", 2)[0]))
            .findFirst()
            .orElseThrow();
    var schema =
        (ObjectNode)
            document
                .get("paths")
                .get(route.path)
                .at("/" + method + "/responses/200/content/application~1json/schema")
                .deepCopy();
    assertThat(
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema.set("components", document.get("components")))
                .validate(answer))
        .as(url)
        .isEmpty();
    return answer;
  }

  private List<Route> documented() {
    return document
        .get("paths")
        .propertyStream()
        .flatMap(
            path ->
                path.getValue().propertyNames().stream()
                    .map(method -> new Route(method, path.getKey())))
        .toList();
  }

  private static List<Route> served() {
    List<Route> routes = new ArrayList<>();
    for (Class<?> controller : Routes.class.getAnnotation(Import.class).value()) {
      RequestMapping outer = findMergedAnnotation(controller, RequestMapping.class);
      String prefix = outer == null ? "" : outer.path()[0];
      for (Method handler : controller.getDeclaredMethods()) {
        RequestMapping mapping = findMergedAnnotation(handler, RequestMapping.class);
        if (mapping != null && !controller.getSimpleName().matches("ConsoleRoutes|PeerRoute")) {
          for (String path : mapping.path().length == 0 ? new String[] {""} : mapping.path()) {
            routes.add(
                new Route(mapping.method()[0].name().toLowerCase(Locale.ROOT), prefix + path));
          }
        }
      }
    }
    return routes;
  }
}

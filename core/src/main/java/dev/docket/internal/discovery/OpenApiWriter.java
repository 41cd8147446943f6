package dev.docket.internal.discovery;

import static java.util.Objects.requireNonNull;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.Manifest;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.InboundRoute;
import dev.docket.internal.json.Json;
import dev.docket.query.Operator;
import dev.docket.query.QueryField;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes the OpenAPI document: the {@link FixedRoutes}, and a facade route for each of the
 * program's actions, projections and inbound routes.
 */
final class OpenApiWriter {
  private static final ObjectNode FIXED = fixed();

  private final EffectiveBlueprint program;
  private final Manifest manifest;
  private final ObjectNode document = FIXED.deepCopy();
  private final ObjectNode schemas = document.withObject("/components/schemas");

  OpenApiWriter(EffectiveBlueprint program, Manifest manifest) {
    this.program = program;
    this.manifest = manifest;
  }

  ObjectNode document() {
    if (manifest.generation() > 0) {
      ObjectNode info = document.withObjectProperty("info");
      info.put("title", manifest.blueprint()).put("version", manifest.revision());
    }
    for (EntityEntry entity : manifest.entities()) {
      ObjectNode tag = document.withArrayProperty("tags").addObject();
      tag.put("name", entity.entity()).put("description", entity.label());
    }
    new PageSchemas(schemas, manifest).add();
    new ResultSchemas(schemas).add(program.actions().values());
    manifest.projections().forEach(this::addProjection);
    for (ActionEntry action : manifest.actions()) {
      if (action.roles().stream().anyMatch(role -> !role.equals(Roles.SYSTEM))) {
        addCommand(action);
        addAction(action);
      }
    }
    program.inbound().values().forEach(this::addInbound);
    return document;
  }

  private void addInbound(InboundRoute route) {
    String entity = requireNonNull(program.actions().get(route.call().action())).entity();
    new Operation(document, "post", route.path(), entity, "inbound:" + route.token())
        .summary(
            "Take a webhook that %s verifies, and send %s"
                .formatted(route.verifier(), route.call().action()))
        .anonymous()
        .body("InboundBody")
        .answers("InboundResult");
  }

  private void addProjection(ProjectionEntry projection) {
    String name = projection.entity() + "." + projection.projection();
    String path = "/entities/" + projection.entity() + "/projections/" + projection.projection();
    Operation list =
        new Operation(document, "get", path, projection.entity(), "list:" + name)
            .summary(projection.label())
            .roles(projection.roles())
            .answers(name + ".Page");
    ListParameters.FIXED.stream()
        .filter(parameter -> !(parameter.equals("search") && projection.search().isEmpty()))
        .forEach(list::parameters);
    for (QueryField field : ListParameters.among(projection.fields())) {
      list.parameter(field.name(), "query", JsonSchemas.operand(field))
          .put("description", "Keeps the rows with this value.");
    }
    if (!projection.grouped()) {
      new Operation(document, "get", path + "/{id}", projection.entity(), "get:" + name)
          .summary(projection.label() + ": one row")
          .roles(projection.roles())
          .answers(name + ".Row");
    }
  }

  private void addCommand(ActionEntry action) {
    List<String> names =
        action.kind().equals("domain")
            ? List.of(action.action())
            : List.of(action.action(), action.entity() + "." + action.name());
    schemas.set(action.action() + ".Payload", JsonSchemas.payload(action));
    schemas.set(action.action() + ".Command", JsonSchemas.command(action, names));
    JsonSchemas.addVariant(
        schemas.withObjectProperty("ActionCommand"), action.action() + ".Command", "action", names);
  }

  private void addAction(ActionEntry action) {
    String path = "/entities/" + action.entity();
    String method = "post";
    // Only the action that is named after its kind has the kind's short path.
    String route = action.name().equals(action.kind()) ? action.kind() : "domain";
    switch (route) {
      case "create" -> {}
      case "update", "delete" -> {
        path += "/{id}";
        method = route.equals("update") ? "patch" : "delete";
      }
      default -> path += "/{id}/" + action.facet() + "/" + action.name();
    }
    Operation operation =
        new Operation(document, method, path, action.entity(), action.action())
            .summary(action.label())
            .roles(action.roles())
            .parameters("idempotencyKey", route.equals("create") ? "newId" : "ifMatch")
            .answers(
                ResultSchemas.recordOf(requireNonNull(program.actions().get(action.action()))));
    if (!action.kind().equals("delete") || !action.inputs().isEmpty()) {
      operation.body(action.action() + ".Payload", JsonSchemas.needsPayload(action));
    }
  }

  private static ObjectNode fixed() {
    try (InputStream yaml =
        requireNonNull(OpenApiWriter.class.getResourceAsStream("openapi.yaml"))) {
      var document =
          (ObjectNode)
              Json.tree(new Load(LoadSettings.builder().build()).loadFromInputStream(yaml));
      document
          .withObject("/components/schemas/Filter/properties/op")
          .set("enum", Json.tree(Operator.wireNames()));
      FixedRoutes.addTo(document);
      return document;
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}

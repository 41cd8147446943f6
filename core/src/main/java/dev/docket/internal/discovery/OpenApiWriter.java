package dev.docket.internal.discovery;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.Manifest;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.error.Problem;
import dev.docket.explanation.Plan;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.query.Operator;
import dev.docket.query.QueryRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes the OpenAPI document: the routes that every Docket has, from {@code openapi.yaml}, and a
 * facade route for each of the program's actions and projections.
 */
final class OpenApiWriter {
  private static final ObjectNode FIXED = fixed();

  private final Manifest manifest;
  private final ObjectNode document = FIXED.deepCopy();
  private final ObjectNode schemas = document.withObject("/components/schemas");

  OpenApiWriter(Manifest manifest) {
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
    manifest.projections().forEach(this::addProjection);
    for (ActionEntry action : manifest.actions()) {
      if (action.roles().stream().anyMatch(role -> !role.equals(Roles.SYSTEM))) {
        addCommand(action);
        addAction(action);
      }
    }
    return document;
  }

  private void addProjection(ProjectionEntry projection) {
    String name = projection.entity() + "." + projection.projection();
    schemas.set(name + ".Row", JsonSchemas.row(projection));
    ObjectNode page = schemas.putObject(name + ".Page");
    page.putArray("allOf").add(JsonSchemas.reference("QueryRecord"));
    page.withObject("/properties/rows")
        .put("type", "array")
        .set("items", JsonSchemas.reference(name + ".Row"));

    String path = "/entities/" + projection.entity() + "/projections/" + projection.projection();
    ObjectNode list = operation(path, "get", projection.entity(), "list:" + name, name + ".Page");
    describe(list, projection.label(), projection.roles());
    parameters(list, "sort", "limit", "after", "countUpTo");
    if (!projection.search().isEmpty()) {
      parameters(list, "search");
    }
    if (projection.grouped()) {
      return;
    }
    ObjectNode one =
        operation(path + "/{id}", "get", projection.entity(), "get:" + name, name + ".Row");
    describe(one, projection.label() + ": one row", projection.roles());
    parameters(one, "id");
  }

  private void addCommand(ActionEntry action) {
    List<String> names =
        action.kind().equals("domain")
            ? List.of(action.action())
            : List.of(action.action(), action.entity() + "." + action.name());
    schemas.set(action.action() + ".Payload", JsonSchemas.payload(action));
    schemas.set(action.action() + ".Command", JsonSchemas.command(action, names));
    ObjectNode any = schemas.withObjectProperty("ActionCommand");
    ObjectNode reference = JsonSchemas.reference(action.action() + ".Command");
    any.withArrayProperty("oneOf").add(reference);
    ObjectNode mapping =
        any.withObjectProperty("discriminator")
            .put("propertyName", "action")
            .withObjectProperty("mapping");
    names.forEach(name -> mapping.set(name, reference.get("$ref")));
  }

  private void addAction(ActionEntry action) {
    String path = "/entities/" + action.entity();
    String method = "post";
    // An import has its kind in common with create or update, and a path of its own.
    String route = action.name().equals(action.kind()) ? action.kind() : "domain";
    switch (route) {
      case "create" -> {}
      case "update", "delete" -> {
        path += "/{id}";
        method = route.equals("update") ? "patch" : "delete";
      }
      default -> path += "/{id}/" + action.facet() + "/" + action.name();
    }
    ObjectNode operation =
        operation(path, method, action.entity(), action.action(), "ActionRecord");
    describe(operation, action.label(), action.roles());
    if (route.equals("create")) {
      parameters(operation, "newId", "idempotencyKey");
    } else {
      parameters(operation, "id", "idempotencyKey", "ifMatch");
    }
    if (!action.kind().equals("delete") || !action.inputs().isEmpty()) {
      ObjectNode body =
          operation.putObject("requestBody").put("required", JsonSchemas.needsPayload(action));
      content(body, action.action() + ".Payload");
    }
  }

  private ObjectNode operation(String path, String method, String tag, String id, String answer) {
    ObjectNode methods = document.withObjectProperty("paths").withObjectProperty(path);
    ObjectNode operation = methods.putObject(method).put("operationId", id);
    operation.putArray("tags").add(tag);
    ObjectNode responses = operation.putObject("responses");
    content(responses.putObject("200").put("description", "Done."), answer);
    responses.putObject("default").put("$ref", "#/components/responses/Failure");
    return operation;
  }

  private static void describe(ObjectNode operation, String label, List<String> roles) {
    operation.put("summary", label).set("x-roles", Json.tree(roles));
  }

  private static void parameters(ObjectNode operation, String... names) {
    ArrayNode parameters = operation.withArrayProperty("parameters");
    for (String name : names) {
      parameters.addObject().put("$ref", "#/components/parameters/" + name);
    }
  }

  private static void content(ObjectNode body, String schema) {
    body.putObject("content")
        .putObject("application/json")
        .set("schema", JsonSchemas.reference(schema));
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
      var records = new RecordSchemas(document.withObject("/components/schemas"));
      List.of(
              Manifest.class,
              Problem.class,
              ActionRecord.class,
              Plan.class,
              RecordExplanation.class,
              QueryRecord.class)
          .forEach(records::add);
      return document;
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}

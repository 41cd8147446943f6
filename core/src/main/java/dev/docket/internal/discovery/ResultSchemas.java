package dev.docket.internal.discovery;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.link.StructTypes;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.json.Json;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/**
 * Adds the schemas of each action's output, result and record, from the types of its expressions.
 * {@code ActionResult} becomes the union of the results, and so does {@code PlannedResult}, in
 * which a plan may leave out what its caller cannot read.
 */
final class ResultSchemas {
  /** Stands for the action in the names of the schemas that actions with no output share. */
  private static final String NO_OUTPUT = "NoOutput";

  private final ObjectNode schemas;
  private final ObjectNode untypedResult;
  private final ObjectNode committed = Json.object();
  private final ObjectNode planned = Json.object();

  ResultSchemas(ObjectNode schemas) {
    this.schemas = schemas;
    untypedResult = schemas.withObjectProperty("ActionResult");
  }

  /** The name of the schema of a record that holds this action alone. */
  static String recordOf(ActionDeclaration action) {
    return (action.output().isEmpty() ? NO_OUTPUT : action.name()) + ".Record";
  }

  void add(Collection<ActionDeclaration> actions) {
    for (ActionDeclaration action : actions) {
      if (!action.output().isEmpty()) {
        ObjectNode output = JsonSchemas.closedObject();
        ObjectNode members = output.putObject("properties");
        action.output().forEach((name, value) -> members.set(name, schemaOf(value.type())));
        add(action.name(), List.of(action.name()), output);
      }
    }
    List<String> others =
        actions.stream()
            .filter(action -> action.output().isEmpty())
            .map(ActionDeclaration::name)
            .toList();
    if (!others.isEmpty()) {
      add(NO_OUTPUT, others, JsonSchemas.closedObject());
    }
  }

  private void add(String name, List<String> actions, ObjectNode output) {
    schemas.set(name + ".PlannedResult", result(actions, output.deepCopy()));
    JsonSchemas.addVariant(planned, name + ".PlannedResult", "action", actions);

    output.path("properties").propertyNames().forEach(output.withArrayProperty("required")::add);
    schemas.set(name + ".Output", output);
    ObjectNode result = result(actions, JsonSchemas.reference(name + ".Output"));
    result.withArrayProperty("required").add("version");
    schemas.set(name + ".Result", result);
    JsonSchemas.addVariant(committed, name + ".Result", "action", actions);

    ObjectNode record = schemas.withObjectProperty("ActionRecord").deepCopy();
    record.withObjectProperty("properties").set("results", JsonSchemas.arrayOf(name + ".Result"));
    schemas.set(name + ".Record", record).set("ActionResult", committed);
    schemas.set("PlannedResult", planned);
    schemas.withObject("/Plan/properties").set("results", JsonSchemas.arrayOf("PlannedResult"));
  }

  private ObjectNode result(List<String> actions, ObjectNode output) {
    ObjectNode result = untypedResult.deepCopy();
    result
        .withObjectProperty("properties")
        .set("action", JsonSchemas.oneOfTexts(actions))
        .set("output", output);
    return result;
  }

  /** Any value may be null, since what it was made from may be absent or erased. */
  private static ObjectNode schemaOf(ValueType type) {
    ObjectNode schema = Json.object();
    if (type instanceof ValueType.ListType list) {
      schema.put("type", "array").set("items", schemaOf(list.element()));
    } else if (type instanceof ValueType.MapType map) {
      schema.put("type", "object").set("additionalProperties", schemaOf(map.value()));
    } else if (type.equals(FileValue.TYPE)) {
      schema = JsonSchemas.reference("File");
    } else if (type instanceof ValueType.StructType struct) {
      schema =
          StructTypes.isInstance(struct)
              ? JsonSchemas.valueSchema("ref", List.of(), struct.name())
              : JsonSchemas.openObject();
    } else if (type == ValueType.Scalar.DYNAMIC || type == ValueType.Scalar.NULL) {
      return schema;
    } else {
      schema = JsonSchemas.valueSchema(type.toString().toLowerCase(Locale.ROOT), List.of(), null);
    }
    return JsonSchemas.orNull(schema);
  }
}

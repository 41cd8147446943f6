package dev.docket.internal.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.InputEntry;
import dev.docket.discovery.TypeEntry;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Scalars;
import dev.docket.query.QueryField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the JSON Schemas of a program's values, payloads and commands. */
final class JsonSchemas {
  private static final String DECIMAL_TEXT = "^[+-]?[0-9]+(\\.[0-9]+)?([eE][+-]?[0-9]+)?$";

  private JsonSchemas() {}

  static ObjectNode reference(String schema) {
    return Json.object().put("$ref", "#/components/schemas/" + schema);
  }

  static ObjectNode payload(ActionEntry action) {
    return members(action.inputs()).put("title", action.label());
  }

  static ObjectNode value(QueryField field) {
    return field.of() == null
        ? operand(field)
        : Json.object().put("type", "array").set("items", operand(field));
  }

  /** The schema of a value that a filter tests the field with. */
  static ObjectNode operand(QueryField field) {
    return valueSchema(field.operandType(), field.choices(), field.to());
  }

  static ObjectNode arrayOf(String schema) {
    return Json.object().put("type", "array").set("items", reference(schema));
  }

  static ObjectNode oneOfTexts(List<String> texts) {
    return valueSchema("enum", texts, null);
  }

  /** Adds a schema to a union, in which these values of the property choose it. */
  static void addVariant(ObjectNode union, String schema, String property, List<String> values) {
    ObjectNode reference = reference(schema);
    union.withArrayProperty("oneOf").add(reference);
    ObjectNode mapping =
        union
            .withObjectProperty("discriminator")
            .put("propertyName", property)
            .withObjectProperty("mapping");
    values.forEach(value -> mapping.set(value, reference.get("$ref")));
  }

  static ObjectNode command(ActionEntry action, List<String> names) {
    ObjectNode command = closedObject().put("title", action.label());
    ArrayNode required = command.putArray("required").add("action");
    ObjectNode properties = command.putObject("properties");
    properties.set("action", oneOfTexts(names));
    properties.set("id", reference("Id"));
    properties.set("payload", reference(action.action() + ".Payload"));
    if (!action.kind().equals("create")) {
      required.add("id");
      properties.putObject("ifVersion").put("type", "integer").put("format", "int64");
    }
    if (needsPayload(action)) {
      required.add("payload");
    }
    ObjectNode evidence = closedObject();
    ObjectNode documents = evidence.putObject("properties");
    action.evidence().forEach(document -> documents.set(document.name(), reference("Attachment")));
    properties.set("evidence", evidence);
    return command;
  }

  static boolean needsPayload(ActionEntry action) {
    return action.inputs().stream().anyMatch(JsonSchemas::mustBeSent);
  }

  private static boolean mustBeSent(InputEntry input) {
    return input.required() && input.defaultValue() == null;
  }

  private static ObjectNode members(List<InputEntry> inputs) {
    ObjectNode object = closedObject();
    ObjectNode properties = object.putObject("properties");
    for (InputEntry input : inputs) {
      ObjectNode schema = inputSchema(input).put("title", input.label());
      setIfPresent(schema, "default", Json.treeOrNull(input.defaultValue()));
      if (!input.personal().isEmpty()) {
        schema.set("x-personal", Json.tree(input.personal()));
      }
      properties.set(input.name(), input.nullable() ? orNull(schema) : schema);
      if (mustBeSent(input)) {
        object.withArrayProperty("required").add(input.name());
      }
    }
    return object;
  }

  /** The schema of a value in a request. */
  private static ObjectNode inputSchema(InputEntry input) {
    TypeEntry type = input.shape();
    ObjectNode schema = valueSchema(type.type(), type.choices(), type.to());
    switch (type.type()) {
      case "string" -> {
        schema.put("minLength", type.minLength()).put("maxLength", type.maxLength());
        if (type.pattern() != null) {
          addPattern(schema, type.pattern());
        }
      }
      case "integer" -> {
        long safe = Scalars.MAX_SAFE_INTEGER;
        schema.set(
            "minimum", requireNonNullElse(Json.treeOrNull(type.min()), FieldValues.write(-safe)));
        schema.set(
            "maximum", requireNonNullElse(Json.treeOrNull(type.max()), FieldValues.write(safe)));
      }
      case "decimal" -> {
        schema.put("pattern", DECIMAL_TEXT).putArray("type").add("string").add("number");
        schema.put("description", "At most " + type.scale() + " decimal places.");
        setIfPresent(schema, "minimum", number(Json.treeOrNull(type.min())));
        setIfPresent(schema, "maximum", number(Json.treeOrNull(type.max())));
      }
      case "file" -> {
        schema
            .removeAll()
            .put("type", "string")
            .put("description", "The handle that POST /files gave for a file.");
        schema.put("x-maxBytes", type.maxBytes()).set("x-mediaTypes", Json.tree(type.mediaTypes()));
      }
      case "ref" -> schema.put("minLength", 1).put("maxLength", FieldValues.MAX_ID_LENGTH);
      case "list" ->
          schema
              .put("maxItems", type.maxItems())
              .set("items", inputSchema(requireNonNull(input.of())));
      case "row" -> schema.setAll(members(input.fields()));
      default -> {}
    }
    return schema;
  }

  /** The schema of a value in an answer. */
  static ObjectNode valueSchema(String type, List<String> choices, @Nullable String to) {
    ObjectNode schema = Json.object().put("type", "string");
    return switch (type) {
      case "integer" -> schema.put("type", "integer").put("format", "int64");
      case "boolean" -> schema.put("type", "boolean");
      case "decimal" -> schema.put("format", "decimal");
      case "date" -> schema.put("format", "date");
      case "timestamp" -> schema.put("format", "date-time");
      case "enum" -> schema.set("enum", Json.tree(choices));
      case "ref" -> schema.put("description", "The id of an instance of " + to + ".");
      case "file" -> schema.removeAll().setAll(reference("File"));
      case "list" -> schema.put("type", "array");
      case "row" -> schema.put("type", "object");
      default -> schema;
    };
  }

  /**
   * JSON Schema patterns are unanchored ECMAScript. A pattern that uses syntax which only RE2 has
   * goes into the description instead.
   */
  private static void addPattern(ObjectNode schema, String pattern) {
    if (pattern.matches("(?s).*(\\(\\?[^:]|\\[:|\\\\[AzQCpPx]).*")) {
      schema.put("description", "Matches the RE2 pattern " + pattern);
    } else {
      schema.put("pattern", "^(?:" + pattern + ")$");
    }
  }

  static ObjectNode orNull(ObjectNode schema) {
    JsonNode type = schema.get("type");
    if (type == null) {
      ArrayNode either = Json.array().add(schema).add(Json.object().put("type", "null"));
      return Json.object().set("anyOf", either);
    }
    schema.set(
        "type", (type instanceof ArrayNode types ? types : Json.array().add(type)).add("null"));
    if (schema.get("enum") instanceof ArrayNode choices) {
      choices.addNull();
    }
    return schema;
  }

  /** Generators take an object with no {@code additionalProperties} for an empty one. */
  static ObjectNode openObject() {
    return Json.object().put("type", "object").put("additionalProperties", true);
  }

  static ObjectNode closedObject() {
    return Json.object().put("type", "object").put("additionalProperties", false);
  }

  private static @Nullable JsonNode number(@Nullable JsonNode decimal) {
    return decimal == null ? null : Json.parse(decimal.asString());
  }

  private static void setIfPresent(ObjectNode schema, String keyword, @Nullable JsonNode value) {
    if (value != null) {
      schema.set(keyword, value);
    }
  }
}

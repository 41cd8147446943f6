package dev.docket.internal.action.decision.context;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts an expression's value to JSON. An instance becomes its id, so nothing is loaded. */
public final class ExpressionJson {
  private ExpressionJson() {}

  public static JsonNode of(@Nullable Object value) {
    if (value instanceof InputValues row) {
      return object(row.values());
    }
    if (value instanceof Map<?, ?> members) {
      return object(members);
    }
    if (value instanceof List<?> items) {
      ArrayNode array = Json.array();
      items.forEach(item -> array.add(of(item)));
      return array;
    }
    return FieldValues.write(value);
  }

  /**
   * Converts a value to the JSON that a caller would send for an input of this type. A decimal is
   * otherwise written as text, which an integer input refuses.
   */
  public static JsonNode input(@Nullable FieldType type, @Nullable Object value) {
    if (type instanceof FieldType.Whole && value instanceof BigDecimal number) {
      return Json.NODES.numberNode(number);
    }
    if (type instanceof FieldType.File
        && value != null
        && !(value instanceof FileValue || value instanceof String)) {
      return Json.NODES.booleanNode(false); // Which is refused, where a map would pass for a file.
    }
    if (type instanceof FieldType.ListOf list && value instanceof List<?> items) {
      return Json.array().addAll(items.stream().map(item -> input(list.item(), item)).toList());
    }
    Object members = value instanceof InputValues values ? values.values() : value;
    if (type instanceof FieldType.RowOf row && members instanceof Map<?, ?> named) {
      ObjectNode object = Json.object();
      named.forEach(
          (name, member) -> {
            Input declared = row.fields().get(name.toString());
            object.set(name.toString(), input(declared == null ? null : declared.type(), member));
          });
      return object;
    }
    return of(value);
  }

  public static ObjectNode object(Map<?, ?> members) {
    ObjectNode object = Json.object();
    members.forEach((name, member) -> object.set(name.toString(), of(member)));
    return object;
  }
}

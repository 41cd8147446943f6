package dev.docket.decision;

import dev.docket.blueprint.Values;
import dev.docket.json.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes what an expression gave as JSON. An instance is its id, so this reads nothing. */
final class WireForm {
  private WireForm() {}

  static JsonNode of(@Nullable Object value) {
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
    return Values.write(value);
  }

  static ObjectNode object(Map<?, ?> members) {
    ObjectNode object = Json.object();
    members.forEach((name, member) -> object.set(name.toString(), of(member)));
    return object;
  }
}

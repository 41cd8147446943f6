package dev.docket.internal.blueprint.source;

import dev.docket.internal.json.Json;
import dev.docket.source.Position;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A value in a YAML or JSON file, with its position. Aliases are already expanded. */
public sealed interface SourceNode {
  Position position();

  /** The same value without positions. Keys keep their order and numbers their digits. */
  JsonNode toJson();

  /** Entries by key, in the order written. */
  record Mapping(Position position, Map<String, Entry> entries) implements SourceNode {
    public @Nullable SourceNode get(String key) {
      Entry entry = entries.get(key);
      return entry == null ? null : entry.value();
    }

    @Override
    public ObjectNode toJson() {
      ObjectNode object = Json.object();
      entries.forEach((key, entry) -> object.set(key, entry.value().toJson()));
      return object;
    }
  }

  /** A key, where that key stands, and its value. */
  record Entry(String key, Position position, SourceNode value) {}

  record Sequence(Position position, List<SourceNode> items) implements SourceNode {
    @Override
    public ArrayNode toJson() {
      return Json.array().addAll(items.stream().map(SourceNode::toJson).toList());
    }
  }

  /** Text, an exact number, a boolean or null. A date is text. */
  record Scalar(Position position, JsonNode value) implements SourceNode {
    @Override
    public JsonNode toJson() {
      return value;
    }
  }
}

package dev.docket.cli.load;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The manifest's entries for what is being loaded.
 *
 * @param projections those of the entity that the caller may read
 */
public record Destination(JsonNode entity, JsonNode create, List<JsonNode> projections) {
  String name() {
    return entity.path("entity").asString();
  }

  List<JsonNode> inputs() {
    return create.path("inputs").valueStream().toList();
  }

  /** The ref inputs that name the entity itself, or those that name others. */
  List<String> references(boolean toItself) {
    return inputs().stream()
        .filter(input -> input.has("to") && input.path("to").asString().equals(name()) == toItself)
        .map(input -> input.path("name").asString())
        .toList();
  }
}

package dev.docket.internal.cli.load;

import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The manifest's entries for the entity that is being loaded.
 *
 * @param update a missing node unless the caller may take that action
 * @param projections the entity's projections that the caller may read
 */
public record LoadTarget(
    JsonNode entity, JsonNode create, JsonNode update, List<JsonNode> projections) {
  String name() {
    return entity.path("entity").asString();
  }

  List<JsonNode> inputs() {
    return create.path("inputs").valueStream().toList();
  }

  /** A missing node if the entity has no such field. */
  JsonNode field(String name) {
    return entity
        .path("fields")
        .valueStream()
        .filter(field -> field.path("name").asString().equals(name))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** Whether {@code create} can go without the input, and {@code update} can then set it. */
  boolean canSetLater(String name) {
    Predicate<JsonNode> named = input -> input.path("name").asString().equals(name);
    return update.path("inputs").valueStream().anyMatch(named)
        && inputs().stream()
            .filter(named)
            .allMatch(input -> !input.path("required").asBoolean() || input.has("default"));
  }

  /** Whether the payload fills a unique key. */
  boolean hasUniqueKey(JsonNode payload) {
    return entity
        .path("unique")
        .valueStream()
        .anyMatch(
            key ->
                key.path("fields")
                    .valueStream()
                    .map(JsonNode::asString)
                    .allMatch(payload::hasNonNull));
  }

  /** The ref inputs that name the entity itself, or those that name others. */
  List<String> references(boolean toItself) {
    return inputs().stream()
        .filter(input -> input.has("to") && input.path("to").asString().equals(name()) == toItself)
        .map(input -> input.path("name").asString())
        .toList();
  }
}

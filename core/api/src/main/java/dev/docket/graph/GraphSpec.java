package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A graph that has passed its schema, though not yet a verifier. Jackson reads and writes it in its
 * stored form.
 *
 * @param policy the policy's {@code name@version}; its default is always to deny
 */
public record GraphSpec(Profile profile, PayloadType initialInput, String policy, GraphNode root) {
  /**
   * Reads a graph, as authored or as stored.
   *
   * @throws MalformedGraphException if it breaks the protocol's schema
   */
  public static GraphSpec decode(JsonNode json) {
    return GraphDecoder.graph(
        JsonCursor.root("graph", json).only("profile", "initialInput", "policy", "root"));
  }

  /** The stored form: label sets sorted, and every other array as authored. */
  public ObjectNode toJson() {
    return GraphEncoder.graph(this);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static GraphSpec from(Values wire) {
    return decode(Json.tree(wire));
  }

  @JsonValue
  public Values toValues() {
    return Values.of(toJson());
  }
}

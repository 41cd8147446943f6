package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A graph's {@code initialInput} type on its own, so that it can be stored without the graph. */
public record InputType(PayloadType type) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static InputType decode(JsonNode json) {
    return new InputType(GraphDecoder.type(JsonCursor.root("initialInput", json)));
  }

  @JsonValue
  public ObjectNode toJson() {
    return GraphEncoder.type(type);
  }
}

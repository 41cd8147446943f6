package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The closed type of a value that a graph takes in, holds or passes on. */
public sealed interface PayloadType {
  /** The types without parts. */
  enum Primitive implements PayloadType {
    NULL,
    BOOLEAN,
    INTEGER,
    NUMBER,
    STRING
  }

  /** A string from a fixed set. */
  record EnumType(SortedSet<String> labels) implements PayloadType {}

  /** Any number of items of one type. */
  record ArrayType(PayloadType items) implements PayloadType {}

  /** An object with the declared fields and no others. */
  record RecordType(SortedMap<String, Field> fields) implements PayloadType {}

  /** One field of a record. */
  record Field(PayloadType type, boolean required) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static PayloadType decode(JsonNode json) {
    return GraphDecoder.type(JsonCursor.root("type", json));
  }

  @JsonValue
  default ObjectNode toJson() {
    return GraphEncoder.type(this);
  }

  /** Why {@code value} is not of this type, naming the first place where it is not. */
  default Optional<String> faultIn(JsonNode value) {
    return InputValidator.faultIn(this, value);
  }
}

package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonValue;

/** The rule set that a graph asks to be verified by, in the order that a server lists them. */
public enum Profile {
  FULL("openengine.graph.full/v1"),
  SINGLE_WORKER("openengine.graph.single-worker/v1");

  private final String id;

  Profile(String id) {
    this.id = id;
  }

  @JsonValue
  public String id() {
    return id;
  }

  static Profile decode(JsonCursor json) {
    return json.oneOf(values(), Profile::id);
  }
}

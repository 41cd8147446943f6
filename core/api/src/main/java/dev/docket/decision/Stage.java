package dev.docket.decision;

import com.fasterxml.jackson.annotation.JsonValue;

/** Where in a decision a check ran, in the order that they run. */
public enum Stage {
  ACTION("action", "the action exists"),
  ROLES("roles", "the caller holds one of the action's roles"),
  PAYLOAD("payload", "the payload fits the action's input"),
  TARGET("target", "the instance exists"),
  REFERENCES("references", "the instance named exists"),
  ALLOW("allow", "the caller is allowed"),
  IF_VERSION("ifVersion", "self.version == ifVersion"),
  POLICIES("policies", "the bound policy permits it"),
  GUARDS("guards", "the guard holds"),
  LIFECYCLE("lifecycle", "the action may start from this state"),
  RULES("rules", "the rule holds"),
  EVIDENCE("evidence", "the evidence is as declared"),
  WRITES("writes", "the write meets its constraints"),
  UNIQUENESS("uniqueness", "no other instance has the value"),
  THEN("then", "the further command can be made"),
  EMIT("emit", "the event can be made"),
  EFFECTS("effects", "the effect can be delivered"),
  OUTPUT("output", "the output can be made"),
  INVARIANTS("invariants", "the invariant holds"),
  BUDGET("budget", "the request is within its limits");

  private final String wireName;
  private final String condition;

  Stage(String wireName, String condition) {
    this.wireName = wireName;
    this.condition = condition;
  }

  @JsonValue
  public String wireName() {
    return wireName;
  }

  /** What a check of this stage demands, where no expression says it. */
  public String condition() {
    return condition;
  }
}

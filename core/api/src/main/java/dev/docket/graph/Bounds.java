package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.List;
import java.util.SortedMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a verifier proved about any run of a graph. Jackson reads and writes the wire form. */
public record Bounds(
    Termination termination,
    long maxNodeExecutions,
    long peakConcurrency,
    SortedMap<String, Long> attemptsPerNode) {

  /** Why every run ends. */
  public sealed interface Termination {}

  /** There is no loop, and each node comes after those that it depends on. */
  public record Acyclic(List<String> order) implements Termination {}

  /** The ranked loops are entered at most {@code maxIterations} times in all. */
  public record Bounded(List<FieldPath> ranking, long maxIterations) implements Termination {}

  public static Bounds decode(JsonNode json) {
    return read(JsonCursor.root("bounds", json));
  }

  static Bounds read(JsonCursor json) {
    json.only("termination", "maxNodeExecutions", "peakConcurrency", "attemptsPerNode");
    return new Bounds(
        readTermination(json.get("termination")),
        json.get("maxNodeExecutions").positiveInteger(),
        json.get("peakConcurrency").positiveInteger(),
        json.get("attemptsPerNode").namedMembers(JsonCursor::positiveInteger));
  }

  private static Termination readTermination(JsonCursor json) {
    if (json.get("kind").oneOf("acyclic", "bounded").equals("acyclic")) {
      return new Acyclic(json.only("kind", "order").get("order").nonEmptyList(JsonCursor::name));
    }
    json.only("kind", "ranking", "maxIterations");
    return new Bounded(
        json.get("ranking").nonEmptyList(FieldPath::decode),
        json.get("maxIterations").positiveInteger());
  }

  public ObjectNode toJson() {
    return Json.object()
        .set("termination", terminationJson())
        .set("maxNodeExecutions", GraphEncoder.integer(maxNodeExecutions))
        .set("peakConcurrency", GraphEncoder.integer(peakConcurrency))
        .set("attemptsPerNode", GraphEncoder.namedMembers(attemptsPerNode, GraphEncoder::integer));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Bounds from(Values wire) {
    return decode(Json.tree(wire));
  }

  @JsonValue
  public Values toValues() {
    return Values.of(toJson());
  }

  private ObjectNode terminationJson() {
    if (termination instanceof Bounded bounded) {
      return GraphEncoder.kind("bounded")
          .set("ranking", GraphEncoder.array(bounded.ranking(), GraphEncoder::path))
          .set("maxIterations", GraphEncoder.integer(bounded.maxIterations()));
    }
    return GraphEncoder.kind("acyclic")
        .set("order", GraphEncoder.strings(((Acyclic) termination).order()));
  }
}

package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.json.ExactJson;
import dev.docket.json.Json;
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

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Bounds decode(@ExactJson JsonNode json) {
    return read(Located.root("bounds", json));
  }

  static Bounds read(Located json) {
    json.only("termination", "maxNodeExecutions", "peakConcurrency", "attemptsPerNode");
    return new Bounds(
        readTermination(json.get("termination")),
        json.get("maxNodeExecutions").positive(),
        json.get("peakConcurrency").positive(),
        json.get("attemptsPerNode").named(Located::positive));
  }

  private static Termination readTermination(Located json) {
    if (json.get("kind").oneOf("acyclic", "bounded").equals("acyclic")) {
      return new Acyclic(json.only("kind", "order").get("order").nonEmptyList(Located::name));
    }
    json.only("kind", "ranking", "maxIterations");
    return new Bounded(
        json.get("ranking").nonEmptyList(FieldPath::decode), json.get("maxIterations").positive());
  }

  @JsonValue
  @ExactJson
  public ObjectNode toJson() {
    return Json.object()
        .set("termination", terminationJson())
        .set("maxNodeExecutions", StoredForm.integer(maxNodeExecutions))
        .set("peakConcurrency", StoredForm.integer(peakConcurrency))
        .set("attemptsPerNode", StoredForm.named(attemptsPerNode, StoredForm::integer));
  }

  private ObjectNode terminationJson() {
    if (termination instanceof Bounded bounded) {
      return StoredForm.kind("bounded")
          .set("ranking", StoredForm.array(bounded.ranking(), StoredForm::path))
          .set("maxIterations", StoredForm.integer(bounded.maxIterations()));
    }
    return StoredForm.kind("acyclic")
        .set("order", StoredForm.strings(((Acyclic) termination).order()));
  }
}

package dev.docket.graph;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One error or warning about a graph. Jackson reads and writes the wire form. */
public record Diagnostic(
    Severity severity, Code code, String message, DiagnosticPath path, List<String> relatedNodes) {

  /** The order in which a verifier reports. */
  public static final Comparator<Diagnostic> ORDER =
      Comparator.comparing(Diagnostic::path)
          .thenComparing(Diagnostic::code)
          .thenComparing(Diagnostic::message)
          .thenComparing(diagnostic -> new FieldPath(diagnostic.relatedNodes()));

  /** The protocol allows three, though Docket's verifier reports only errors. */
  public enum Severity {
    ERROR,
    WARNING,
    INFO
  }

  /** The kind of error. Diagnostics at the same path sort in this order. */
  public enum Code {
    SCHEMA_SAFETY,
    REACHABILITY,
    CHOICE_EXHAUSTIVENESS,
    LOOP_EXIT_SATISFIABILITY,
    MISSING_BOUND,
    WRITE_CONFLICT,
    CEILING_EXCEEDED,
    CYCLIC_REFERENCE,
    UNDEFINED_READ,
    INVALID_GRAPH_SHAPE;

    /** The code as the protocol spells it. */
    public String id() {
      return GraphEncoder.wireName(this);
    }
  }

  public Diagnostic {
    relatedNodes = List.copyOf(new TreeSet<>(relatedNodes));
  }

  public static Diagnostic error(
      Code code, String message, DiagnosticPath path, List<String> relatedNodes) {
    return new Diagnostic(Severity.ERROR, code, message, path, relatedNodes);
  }

  public static Diagnostic decode(JsonNode value) {
    JsonCursor json =
        JsonCursor.root("diagnostic", value)
            .only("severity", "code", "message", "path", "relatedNodes");
    return new Diagnostic(
        json.get("severity").constant(Severity.values()),
        json.get("code").constant(Code.values()),
        json.get("message").text(),
        DiagnosticPath.read(json.get("path")),
        json.get("relatedNodes").list(JsonCursor::name));
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("severity", GraphEncoder.wireName(severity))
        .put("code", code.id())
        .put("message", message)
        .set("path", path.toJson())
        .set("relatedNodes", GraphEncoder.strings(relatedNodes));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Diagnostic from(Values wire) {
    return decode(Json.tree(wire));
  }

  @JsonValue
  public Values toValues() {
    return Values.of(toJson());
  }
}

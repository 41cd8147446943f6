package dev.docket.internal.cli.graph;

import dev.docket.admission.ClusterStatus;
import dev.docket.admission.Operational;
import dev.docket.graph.Bounds;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.GraphDiff;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Prints the cluster protocol's answers as text. */
record GraphPrinter(Terminal terminal) {
  void diagnostics(Path file, JsonNode diagnostics) {
    for (JsonNode json : diagnostics) {
      Diagnostic found = Diagnostic.decode(json);
      terminal.line("%s: %s [%s]".formatted(file, found.message(), found.code().id()));
      terminal.line("  at " + found.path());
      if (!found.relatedNodes().isEmpty()) {
        terminal.line("  involves " + String.join(", ", found.relatedNodes()));
      }
    }
    terminal.line(diagnostics.size() + (diagnostics.size() == 1 ? " fault" : " faults"));
  }

  void bounds(Path file, JsonNode json) {
    Bounds bounds = Bounds.decode(json);
    terminal.line(
        "%s: no faults. Node executions: at most %s, and %s at a time."
            .formatted(file, bounds.maxNodeExecutions(), bounds.peakConcurrency()));
  }

  /** Prints the diff in a dry run's result. */
  void diff(JsonNode dryRun) {
    JsonNode generation = dryRun.path("generation");
    terminal.line(
        generation.isNull()
            ? "Against the empty cluster:"
            : "Against generation " + generation + ":");
    GraphDiff diff = Json.MAPPER.treeToValue(dryRun.path("diff"), GraphDiff.class);
    diff.added().forEach(node -> terminal.line("  + " + node));
    diff.removed().forEach(node -> terminal.line("  - " + node));
    diff.changed().forEach(node -> terminal.line("  ~ " + node));
    terminal.line(
        "Nodes: %s added, %s removed, %s changed."
            .formatted(diff.added().size(), diff.removed().size(), diff.changed().size()));
  }

  void applied(JsonNode dryRun, JsonNode result) {
    String where =
        "generation %s, %s".formatted(result.path("generation"), result.path("runId").asString());
    if (result.path("deduped").asBoolean()) {
      terminal.line("This key was applied before, as " + where + ". Nothing changed now.");
    } else if (result.path("runId").equals(dryRun.path("runId"))) {
      terminal.line("The graph is unchanged: still " + where + ".");
    } else {
      diff(dryRun);
      terminal.line("Applied as " + where + ".");
    }
  }

  void status(String cluster, JsonNode json) {
    ClusterStatus status = Json.MAPPER.treeToValue(json, ClusterStatus.class);
    Operational operational = status.operational();
    if (operational == null) {
      terminal.line("Cluster " + cluster + " is empty.");
      return;
    }
    terminal.line(
        "Cluster %s is %s (%s): generation %s, %s, at %s."
            .formatted(
                cluster,
                status.phase().spelling(),
                operational.dispatchState().spelling(),
                status.observedGeneration(),
                status.currentRunId(),
                status.atCursor()));
    operational.labels().forEach((name, value) -> terminal.line("  " + name + " = " + value));
  }

  void refusal(@Nullable Path file, JsonNode error) {
    JsonNode details = error.at("/data/details");
    if (file != null && details.has("diagnostics")) {
      diagnostics(file, details.get("diagnostics"));
      return;
    }
    String why =
        details.has("reason")
            ? details.get("reason").asString()
            : error.path("message").asString() + (details.isMissingNode() ? "" : " " + details);
    throw new CommandFailure(
        error.at("/data/code").asString(error.path("code").toString()) + ": " + why);
  }
}

package dev.docket.internal.cli.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.docket.error.Problem;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.io.TextTable;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Prints what came of each row of {@code load --action}, as it comes, and then the totals. */
final class RowResults {
  private final Terminal terminal;
  private final LoadOptions options;
  private final LoadReport report;
  private final List<RowResult> rows = new ArrayList<>();
  private final Map<Outcome, Integer> counts = new EnumMap<>(Outcome.class);

  enum Outcome {
    /** In a dry run, it would be. */
    @JsonProperty("applied")
    APPLIED,
    @JsonProperty("repeated")
    REPEATED,
    @JsonProperty("refused")
    REFUSED
  }

  record RowResult(
      int row,
      int line,
      @Nullable String id,
      Outcome result,
      @Nullable String recordId,
      @Nullable JsonNode output,
      @Nullable Problem error) {}

  RowResults(Terminal terminal, LoadOptions options, LoadReport report) {
    this.terminal = terminal;
    this.options = options;
    this.report = report;
  }

  void add(RowResult row) {
    counts.merge(row.result(), 1, Integer::sum);
    if (options.json()) {
      rows.add(row);
    } else {
      terminal.line(
          "row %s%s: %s"
              .formatted(row.row(), row.id() == null ? "" : ", " + row.id(), describe(row)));
    }
  }

  String stopped() {
    return "Stopped with %,d applied. Run it again to go on: nothing is repeated."
        .formatted(count(Outcome.APPLIED));
  }

  /** Returns the exit status. */
  int finish() {
    List<LoadReport.RowError> faults = report.errors();
    boolean ok = faults.isEmpty() && count(Outcome.REFUSED) == 0;
    if (options.json()) {
      terminal.json(
          Json.object()
              .put("ok", ok)
              .put("applied", count(Outcome.APPLIED))
              .put("repeated", count(Outcome.REPEATED))
              .put("refused", count(Outcome.REFUSED))
              .set("rows", Json.tree(rows))
              .set("faults", Json.tree(faults))
              .set("notes", Json.tree(report.notes())));
    } else {
      report.notes().forEach(note -> terminal.note(Terminal.escape(note)));
      faults.forEach(fault -> terminal.line(fault.describe()));
      terminal.line(faults.isEmpty() ? totals() : report.nothingWritten());
    }
    return ExitStatus.of(ok);
  }

  private String totals() {
    return (options.dryRun()
            ? "%,d to apply, %,d applied already, %,d would be refused. Nothing was written."
            : "%,d applied, %,d applied already, %,d refused.")
        .formatted(count(Outcome.APPLIED), count(Outcome.REPEATED), count(Outcome.REFUSED));
  }

  private String describe(RowResult row) {
    Problem error = row.error();
    if (error != null) {
      return "%s: %s (%s)"
          .formatted(
              options.dryRun() ? "would be refused" : "refused", error.message(), error.code());
    }
    if (row.result() == Outcome.REPEATED) {
      return "applied already";
    }
    JsonNode output = row.output();
    return (options.dryRun() ? "would be applied" : "applied")
        + (output == null || output.isEmpty() ? "" : ": " + TextTable.pairs(output));
  }

  private int count(Outcome outcome) {
    return counts.getOrDefault(outcome, 0);
  }
}

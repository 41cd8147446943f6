package dev.docket.internal.cli.program;

import dev.docket.audit.ReplayReport;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.List;

/** Formats a replay's report as text. */
final class ReplayFormatter {
  private static final int EXAMPLES = 5;

  private ReplayFormatter() {}

  static List<String> lines(ReplayReport report) {
    List<String> lines = new ArrayList<>();
    lines.add(counts("Records", report.replayed(), report.identical(), report.divergedCount()));
    if (report.erased() > 0) {
      lines.add(
          "Not decided again, since they held erased values: %,d.".formatted(report.erased()));
    }
    if (report.skipped() > 0) {
      lines.add(
          "Skipped, as faults, time-outs, dry runs or abridged refusals: %,d."
              .formatted(report.skipped()));
    }
    ReplayReport.Admissions admissions = report.admissions();
    if (admissions != null) {
      lines.add(
          counts(
              "Admissions",
              admissions.replayed(),
              admissions.identical(),
              admissions.divergedCount()));
      for (var one : admissions.diverged().stream().limit(EXAMPLES).toList()) {
        lines.add("  %s at position %s: %s".formatted(one.stream(), one.position(), one.reason()));
      }
    }
    report.rules().forEach(rule -> lines.addAll(group(report, rule)));
    return lines;
  }

  private static String counts(String what, long replayed, long identical, long diverged) {
    return "%s: %,d replayed, %,d identical, %,d diverged."
        .formatted(what, replayed, identical, diverged);
  }

  private static List<String> group(ReplayReport report, ReplayReport.Rule rule) {
    List<String> lines =
        new ArrayList<>(List.of("", "%s: %,d".formatted(rule.rule(), rule.count())));
    for (String id : rule.recordIds().subList(0, Math.min(EXAMPLES, rule.recordIds().size()))) {
      var listed = report.diverged().stream().filter(one -> one.recordId().equals(id)).findFirst();
      lines.add("  " + listed.map(ReplayFormatter::describe).orElse(id));
    }
    if (rule.count() > EXAMPLES) {
      lines.add("  and %,d more".formatted(rule.count() - EXAMPLES));
    }
    return lines;
  }

  private static String describe(ReplayReport.Divergence divergence) {
    boolean outcome = divergence.aspect().equals("outcome");
    return "%s (%s) %s: was %s, now %s"
        .formatted(
            divergence.recordId(),
            divergence.tenant(),
            divergence.aspect(),
            describe(divergence.was(), outcome),
            describe(divergence.now(), outcome));
  }

  private static String describe(ReplayReport.Side side, boolean outcome) {
    if (!outcome) {
      return side.detail() == null ? "none" : Json.text(side.detail());
    }
    String reason = side.code() == null ? side.message() : side.code();
    return reason == null ? side.status() : side.status() + " (" + reason + ")";
  }
}

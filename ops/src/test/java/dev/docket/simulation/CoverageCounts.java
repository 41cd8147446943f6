package dev.docket.simulation;

import dev.docket.simulation.checker.History;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Counts the requests and faults that histories have exercised, to show what a run has covered. */
final class CoverageCounts {
  private static final Set<String> NOTABLE_EVENTS =
      Set.of(
          "deployment.journal",
          "migration.values",
          "erasure.completed",
          "schedule.fired",
          "job.advanced",
          "deployment.aborted",
          "move.arrived",
          "move.cancelled");

  private final Map<String, Integer> counts = new TreeMap<>();

  synchronized void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }

  void add(History history, Set<Feature> features) {
    count("histories");
    features.forEach(feature -> count("histories with " + feature));
    history.attempts().forEach(attempt -> count("deliveries"));
    history.logs().values().stream()
        .flatMap(List::stream)
        .map(History.Entry::type)
        .filter(NOTABLE_EVENTS::contains)
        .forEach(type -> count("events " + type));
    for (History.Call call : history.calls()) {
      JsonNode answer = call.answer();
      count("calls");
      count(
          call.kind()
              + " "
              + (answer.path("deduped").asBoolean(false)
                  ? "repeated"
                  : answer.has("recordId")
                      ? answer.path("status").asString()
                      : answer.path("refused").asString("answered")));
    }
  }

  /** The sum of the counts whose names match a regular expression. */
  synchronized int total(String names) {
    return counts.keySet().stream().filter(name -> name.matches(names)).mapToInt(counts::get).sum();
  }

  synchronized Map<String, Integer> counts() {
    return new TreeMap<>(counts);
  }
}

package dev.docket.simulation;

import dev.docket.simulation.checker.History;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Counts the requests and faults that rounds have exercised, to show what a pass has covered. */
final class CoverageCounts {
  private final Map<String, Integer> counts = new TreeMap<>();

  synchronized void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }

  void countFault(InjectedFault.Step step) {
    count("fault at " + step);
  }

  void add(History history) {
    history.attempts().forEach(attempt -> count("deliveries"));
    history.log().stream()
        .map(History.Entry::type)
        .filter(type -> type.startsWith("erasure."))
        .forEach(type -> count("events of type " + type));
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

  synchronized Map<String, Integer> counts() {
    return new TreeMap<>(counts);
  }
}

package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Entry;
import java.util.ArrayList;
import java.util.List;

/** The entries of one unit of work. */
record Unit(List<Entry> entries) {
  /** Splits the entries that follow a position, which must be whole units with no gap. */
  static List<Unit> split(long after, List<Entry> log) {
    List<Unit> units = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < log.size(); i++) {
      HistoryViolation.unless(
          log.get(i).position() == after + i + 1, "The log has a gap", log.get(i));
      if (log.get(i).endsUnit()) {
        units.add(new Unit(log.subList(first, i + 1)));
        first = i + 1;
      }
    }
    HistoryViolation.unless(first == log.size(), "The log ends inside a unit of work");
    return units;
  }

  long end() {
    return entries.get(entries.size() - 1).position();
  }

  boolean has(String type, String tenant) {
    return entries.stream()
        .anyMatch(entry -> entry.type().equals(type) && entry.tenant().equals(tenant));
  }

  Entry get(String type) {
    return entries.stream().filter(entry -> entry.type().equals(type)).findFirst().orElseThrow();
  }
}

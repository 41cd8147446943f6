package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Entry;
import java.util.ArrayList;
import java.util.List;

/** The entries of one unit of work. */
record Unit(List<Entry> entries) {
  /**
   * Splits the entries after a position. They must be whole units, with a gap only for an arrival.
   */
  static List<Unit> split(long after, List<Entry> log) {
    List<Unit> units = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < log.size(); i++) {
      long step = log.get(i).position() - (i == 0 ? after : log.get(i - 1).position());
      HistoryViolation.unless(
          step == 1 || (step > 1 && log.get(i).type().equals("move.arrived")),
          "The log has a gap",
          log.get(i));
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

  /** Copies do not count. */
  boolean has(String type, String tenant) {
    return entries.stream()
        .anyMatch(
            entry -> entry.type().equals(type) && entry.tenant().equals(tenant) && !entry.isCopy());
  }

  Entry get(String type) {
    return entries.stream().filter(entry -> entry.type().equals(type)).findFirst().orElseThrow();
  }
}

package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Entry;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one history added to one log.
 *
 * @param start the position before it
 * @param firstGeneration the generation in force there
 */
record LogSegment(long start, int firstGeneration, List<Unit> units) {
  static final LogSegment NONE = new LogSegment(0, 0, List.of());

  LogSegment next(List<Entry> entries) {
    long end = units.isEmpty() ? start : units.get(units.size() - 1).end();
    return new LogSegment(end, firstGeneration + deployments().size(), Unit.split(end, entries));
  }

  /** The units that end from one position up to, but not at, another. */
  List<Unit> between(long from, long till) {
    return units.stream().filter(unit -> unit.end() >= from && unit.end() < till).toList();
  }

  Stream<Entry> entriesOf(String tenant) {
    return units.stream()
        .flatMap(unit -> unit.entries().stream())
        .filter(entry -> entry.tenant().equals(tenant));
  }

  List<Unit> deployments() {
    return units.stream().filter(unit -> unit.has("deployment.journal", "")).toList();
  }
}

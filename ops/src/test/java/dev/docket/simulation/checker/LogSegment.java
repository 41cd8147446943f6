package dev.docket.simulation.checker;

import java.util.List;

/**
 * What one history added to one log.
 *
 * @param start the position before it
 * @param firstGeneration the generation in force there
 */
record LogSegment(long start, int firstGeneration, List<Unit> units) {
  static final LogSegment NONE = new LogSegment(0, 0, List.of());

  LogSegment next(List<History.Entry> entries) {
    long end = units.isEmpty() ? start : units.get(units.size() - 1).end();
    return new LogSegment(end, firstGeneration + deployments().size(), Unit.split(end, entries));
  }

  List<Unit> deployments() {
    return units.stream().filter(unit -> unit.has("deployment.journal", "")).toList();
  }
}

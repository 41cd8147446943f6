package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Entry;
import java.util.Collection;
import java.util.List;

/**
 * The units of work, others' included, of the log that held a tenant.
 *
 * @param start the position before the first
 */
record TenantLog(String tenant, long start, int firstGeneration, List<Unit> units) {
  static TenantLog of(String tenant, Collection<LogSegment> logs) {
    List<LogSegment> holders =
        logs.stream()
            .filter(log -> log.units().stream().anyMatch(unit -> unit.has("action.seed", tenant)))
            .toList();
    HistoryViolation.unless(holders.size() == 1, "A tenant is not in exactly one log", tenant);
    LogSegment log = holders.get(0);
    return new TenantLog(tenant, log.start(), log.firstGeneration(), log.units());
  }

  /** The tenant's own. */
  List<Entry> entries() {
    return units.stream()
        .flatMap(unit -> unit.entries().stream())
        .filter(entry -> entry.tenant().equals(tenant))
        .toList();
  }
}

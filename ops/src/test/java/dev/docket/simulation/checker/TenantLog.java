package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The units of work, others' included, that each log made while it held a tenant. Positions rise
 * throughout. The tenant's entries in a log that it has left have the payloads of their copies.
 *
 * @param holder the log that it ended in
 * @param start the position before the first unit
 */
record TenantLog(String tenant, String holder, long start, int firstGeneration, List<Unit> units) {
  /**
   * Checks that the tenant is whole in one log, and that no log took a write while another held it.
   */
  static TenantLog of(String tenant, Map<String, LogSegment> logs) {
    List<String> holders =
        logs.keySet().stream()
            .filter(name -> logs.get(name).entriesOf(tenant).anyMatch(entry -> !entry.isRemoved()))
            .toList();
    HistoryViolation.unless(
        holders.size() == 1, "A tenant is not in exactly one log", tenant, holders);
    String holder = holders.get(0);
    Map<Long, Entry> copies = new HashMap<>();
    logs.get(holder)
        .entriesOf(tenant)
        .filter(entry -> entry.isCopy() && !entry.isRemoved())
        .forEach(
            copy ->
                HistoryViolation.unless(
                    copies.put(copy.metadata().at("/origin/position").asLong(), copy) == null,
                    "A move copied an event twice",
                    copy));

    List<Entry> arrivals = arrivals(tenant, logs);
    String first =
        arrivals.isEmpty() ? holder : arrivals.get(0).payload().at("/move/from").asString();
    List<Unit> units = new ArrayList<>();
    String current = first;
    long since = 0;
    for (Entry arrival : arrivals) {
      JsonNode arrived = arrival.payload();
      long departure = arrived.at("/departure/position").asLong();
      HistoryViolation.unless(
          arrived.at("/move/from").asString().equals(current) && departure < arrival.position(),
          "A move does not follow from the one before",
          arrival);
      logs.get(current)
          .between(since, departure)
          .forEach(unit -> units.add(restored(unit, tenant, copies)));
      current = arrived.at("/move/to").asString();
      since = arrival.position();
    }
    units.addAll(logs.get(current).between(since, Long.MAX_VALUE));
    HistoryViolation.unless(
        copies.isEmpty(), "A move copied what no log had held", copies.values());

    var log =
        new TenantLog(
            tenant, holder, logs.get(first).start(), logs.get(first).firstGeneration(), units);
    long written =
        logs.values().stream()
            .flatMap(each -> each.entriesOf(tenant))
            .filter(entry -> !entry.isCopy())
            .count();
    HistoryViolation.unless(
        current.equals(holder) && written == log.entries().size(),
        "A log took a write for a tenant that it did not hold",
        tenant);
    return log;
  }

  /** The tenant's own. */
  List<Entry> entries() {
    return units.stream()
        .flatMap(unit -> unit.entries().stream())
        .filter(entry -> entry.tenant().equals(tenant))
        .toList();
  }

  private static List<Entry> arrivals(String tenant, Map<String, LogSegment> logs) {
    return logs.values().stream()
        .flatMap(log -> log.entriesOf(""))
        .filter(entry -> entry.type().equals("move.arrived"))
        .filter(entry -> entry.payload().at("/move/tenant").asString().equals(tenant))
        .sorted(Comparator.comparingLong(Entry::position))
        .toList();
  }

  /** Takes the copies that it uses out of the map. */
  private static Unit restored(Unit unit, String tenant, Map<Long, Entry> copies) {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry : unit.entries()) {
      Entry copy = entry.tenant().equals(tenant) ? copies.remove(entry.position()) : entry;
      HistoryViolation.unless(
          copy != null && copy.stream().equals(entry.stream()) && copy.type().equals(entry.type()),
          "A move lost an event",
          entry);
      entries.add(entry.withPayloadOf(copy));
    }
    return new Unit(entries);
  }
}

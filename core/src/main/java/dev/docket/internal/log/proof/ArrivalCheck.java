package dev.docket.internal.log.proof;

import dev.docket.internal.log.HistoryDigest;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.MoveEvent;
import dev.docket.proof.Finding;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Checks that the copies which a move brought are the events that left the other log: they must add
 * up to the digest that the arrival repeats from the departure. A tenant that comes back must bring
 * the history with which it left.
 */
final class ArrivalCheck {

  /** By tenant, the moves that have begun to copy and have not arrived. */
  private final Map<String, Copying> open = new HashMap<>();

  private final RemovalCheck removals;
  private final DepartureCheck departures;

  private static final class Copying {
    /** From the first position of each unit of copies to the last. */
    final NavigableMap<Long, Long> units = new TreeMap<>();

    HistoryDigest history = HistoryDigest.EMPTY;

    boolean holds(long position) {
      Map.Entry<Long, Long> unit = units.floorEntry(position);
      return unit != null && position <= unit.getValue();
    }
  }

  ArrivalCheck(RemovalCheck removals, DepartureCheck departures) {
    this.removals = removals;
    this.departures = departures;
  }

  /** Whether an event may follow a gap: an arrival that continues the other log's positions. */
  static boolean justifiesGap(LoggedEvent event) {
    return event.payload() instanceof MoveEvent.Arrived arrived
        && event.position() == arrived.departure().position() + 1;
  }

  void accept(LogEntry entry, LoggedEvent event) {
    if (entry.isCopy()) {
      Copying copying = copying(entry.tenant(), entry);
      copying.history = copying.history.after(entry);
      HistoryDigest left = departures.leftWith(entry.tenant());
      if (copying.history.events() == left.events() && !copying.history.equals(left)) {
        throw otherHistory(entry);
      }
      if (!copying.holds(entry.position())) {
        copying.units.put(entry.position(), event.endOfStoredUnit());
      }
    } else if (event.payload() instanceof MoveEvent.Arriving arriving) {
      if (removals.hasEntriesOf(arriving.move().tenant())) {
        throw damage(entry, "The log has this tenant's events already.");
      }
      open.put(arriving.move().tenant(), new Copying());
    } else if (event.payload() instanceof MoveEvent.Copied copied) {
      requireHistory(copied.move(), copied.history(), entry);
    } else if (event.payload() instanceof MoveEvent.Arrived arrived) {
      requireHistory(arrived.move(), arrived.history(), entry);
      if (arrived.history().events() < departures.leftWith(arrived.move().tenant()).events()) {
        throw otherHistory(entry);
      }
      open.remove(arrived.move().tenant());
    } else if (event.payload() instanceof MoveEvent.Abandoned abandoned) {
      var unused = copying(abandoned.move().tenant(), entry);
    }
  }

  /**
   * Whether a position holds a copy of a tenant that has not arrived, and so may lack its sequel.
   */
  boolean isUnderWay(long position) {
    return open.values().stream().anyMatch(copying -> copying.holds(position));
  }

  private void requireHistory(MoveEvent.Move move, HistoryDigest stated, LogEntry entry) {
    if (!copying(move.tenant(), entry).history.equals(stated)) {
      throw damage(entry, "The copies before this are not the events that left the other log.");
    }
  }

  private Copying copying(String tenant, LogEntry entry) {
    Copying copying = open.get(tenant);
    if (copying == null) {
      throw damage(entry, "No move was bringing this tenant into the log.");
    }
    return copying;
  }

  private static LogDamageException otherHistory(LogEntry entry) {
    return damage(entry, "The tenant has not come back with the history that it left with.");
  }

  private static LogDamageException damage(LogEntry entry, String message) {
    return new LogDamageException(Finding.at(Finding.Kind.MOVE, entry.position(), message));
  }
}

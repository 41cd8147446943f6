package dev.docket.internal.log.proof;

import dev.docket.internal.log.HistoryDigest;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.proof.Finding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a move or a removal hides no change to a tenant's history. The entries that a log
 * empties after a departure must add up to the digest in it, and a tenant that has left gains no
 * event until it arrives again.
 */
final class DepartureCheck {

  /** By tenant, the digest of its removed entries, until their removal is met. */
  private final Map<String, HistoryDigest> emptied = new HashMap<>();

  /** By tenant, the history with which it departed, until it arrives again. */
  private final Map<String, HistoryDigest> departed = new HashMap<>();

  private final Set<String> removedForGood = new HashSet<>();
  private @Nullable MoveEvent lastMove;

  void accept(LogEntry entry, Object payload) {
    String tenant = entry.tenant();
    if (removedForGood.contains(tenant) || (departed.containsKey(tenant) && !entry.isCopy())) {
      throw damage(Finding.Kind.ENTRY, entry, "Its tenant had left the log, or been removed.");
    }
    if (entry.isRemoved()) {
      emptied.put(tenant, emptied.getOrDefault(tenant, HistoryDigest.EMPTY).after(entry));
    } else if (payload instanceof MoveEvent event) {
      accept(entry, event);
    } else if (payload instanceof RemovalEvent.Started removal) {
      accept(entry, removal);
    }
  }

  /** The history that a tenant's copies must begin with. */
  HistoryDigest leftWith(String tenant) {
    return departed.getOrDefault(tenant, HistoryDigest.EMPTY);
  }

  private void accept(LogEntry entry, MoveEvent event) {
    if (!entry.tenant().isEmpty()) {
      throw damage(Finding.Kind.MOVE, entry, "No move writes such an event.");
    }
    lastMove = event;
    if (event instanceof MoveEvent.Departed departure) {
      departed.put(event.move().tenant(), departure.history());
    } else if (event instanceof MoveEvent.Arrived) {
      departed.remove(event.move().tenant());
    }
  }

  /** A clearing that is repeated after a kill finds nothing left to empty. */
  private void accept(LogEntry entry, RemovalEvent.Started removal) {
    HistoryDigest history = emptied.remove(removal.tenant());
    if (removal.forGood()) {
      removedForGood.add(removal.tenant());
    } else if (history != null && !mayClear(removal.tenant(), history)) {
      throw damage(
          Finding.Kind.MOVE, entry, "No move took away the events that this removal has emptied.");
    }
  }

  private boolean mayClear(String tenant, HistoryDigest history) {
    return lastMove != null
        && lastMove.move().tenant().equals(tenant)
        && (lastMove instanceof MoveEvent.Abandoned
            || (lastMove instanceof MoveEvent.Departed departure
                && departure.history().equals(history)));
  }

  private static LogDamageException damage(Finding.Kind kind, LogEntry entry, String message) {
    return new LogDamageException(Finding.at(kind, entry.position(), message));
  }
}

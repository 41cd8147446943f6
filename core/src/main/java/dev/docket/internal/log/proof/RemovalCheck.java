package dev.docket.internal.log.proof;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.proof.SpillingIndex.Entry;
import dev.docket.proof.Finding;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a tenant's removal from an alteration. An entry has no payload if, and only if, a removal
 * of its tenant starts after it. So nobody can blank some entries, or put one back.
 */
final class RemovalCheck {
  /** By tenant, the first entry of each kind since its last removal. */
  private final Map<String, Entry> kept = new HashMap<>();

  private final Map<String, Entry> removed = new HashMap<>();
  private @Nullable String underWay;

  void accept(LogEntry entry, long line) {
    Map<String, Entry> firsts = entry.isRemoved() ? removed : kept;
    if (!firsts.containsKey(entry.tenant())) {
      firsts.put(entry.tenant(), new Entry(0, entry.position(), line));
    }
  }

  void accept(LogEntry entry, RemovalEvent event) {
    String tenant = event.tenant();
    boolean starts = event instanceof RemovalEvent.Started;
    if (tenant == null
        || tenant.isEmpty()
        || !entry.stream().equals(RemovalEvent.STREAM.encode())
        || (starts ? underWay != null : !tenant.equals(underWay))) {
      throw new LogDamageException(
          Finding.at(Finding.Kind.ERASURE, entry.position(), "No removal writes such an event."));
    }
    Entry left = kept.get(tenant);
    if (left != null) {
      throw new LogDamageException(
          finding(left, "The event has a payload, though its tenant was removed after it."));
    }
    removed.remove(tenant);
    underWay = starts ? tenant : null;
  }

  /** Whether the tenant has entries so far that no removal so far covers. */
  boolean hasEntriesOf(String tenant) {
    return kept.containsKey(tenant) || removed.containsKey(tenant);
  }

  boolean isUnderWay() {
    return underWay != null;
  }

  /** It can be told only once the whole log is read. */
  Optional<Finding> firstUnprovenEntry() {
    return removed.values().stream()
        .min(Comparator.comparingLong(Entry::position))
        .map(
            first ->
                finding(first, "The payload is missing, and no removal of its tenant follows."));
  }

  private static Finding finding(Entry entry, String message) {
    return new Finding(
        Finding.Kind.ERASURE, entry.position(), entry.line() == 0 ? null : entry.line(), message);
  }
}

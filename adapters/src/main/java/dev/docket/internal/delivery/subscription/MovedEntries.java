package dev.docket.internal.delivery.subscription;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.delivery.subscription.MessageReader.MessageFactory;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the messages of entries that a log has cleared after their tenant's move, from the copies
 * in the log that the tenant is on now. A tenant that was removed for good has none.
 */
record MovedEntries(FollowedLogs logs, MessageReader reader) {
  /** The messages of a log's removed entries, by position. */
  Map<Long, List<MessageFactory>> messagesOf(String log, List<LogEntry> removed) {
    Map<Long, List<MessageFactory>> messages = new HashMap<>();
    removed.stream()
        .collect(Collectors.groupingBy(LogEntry::tenant))
        .forEach((tenant, entries) -> messages.putAll(search(log, tenant, entries)));
    return messages;
  }

  private Map<Long, List<MessageFactory>> search(
      String first, String tenant, List<LogEntry> removed) {
    for (String name : Stream.concat(Stream.of(first), logs.names().stream()).distinct().toList()) {
      Optional<Map<Long, List<MessageFactory>>> found =
          logs.answering()
              .apply(name)
              .flatMap(store -> store.read(snapshot -> find(snapshot, tenant, removed)));
      if (found.isPresent()) {
        return found.get();
      }
    }
    if (logs.isSingle()) {
      return Map.of();
    }
    throw new StoreUnavailableException(
        "No log that answers has the events of a tenant that moved", null);
  }

  /** Empty if the log neither has all of the copies, nor has removed the tenant for good. */
  private Optional<Map<Long, List<MessageFactory>>> find(
      ReadSnapshot snapshot, String tenant, List<LogEntry> removed) {
    Map<Long, List<MessageFactory>> messages = new HashMap<>();
    if (DirectoryReader.of(snapshot).hasRemoved(tenant)) {
      return Optional.of(messages);
    }
    for (LogEntry entry : removed) {
      List<LogEntry> copy = snapshot.log().stream(entry.stream(), entry.sequence(), 1);
      if (copy.isEmpty()) {
        return Optional.empty();
      }
      LogEntry restored = entry.redactedTo(copy.get(0).payload()).original();
      messages.put(entry.position(), reader.entries().read(List.of(restored), 0, snapshot.log()));
    }
    return Optional.of(messages);
  }
}

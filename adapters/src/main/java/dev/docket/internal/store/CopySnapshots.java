package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceSnapshots;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LoggedEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.axonframework.eventhandling.DomainEventMessage;

/**
 * Keeps the snapshots of a moving tenant's instances up with its copies. Without them, its first
 * requests on this log would each read an instance's whole history.
 */
final class CopySnapshots {
  private final WriterSession session;
  private final Map<String, List<DomainEventMessage<?>>> events = new HashMap<>();

  CopySnapshots(WriterSession session) {
    this.session = session;
  }

  void add(LogEntry copy, LoggedEvent event) {
    if (event.payload() instanceof InstanceEvent) {
      events
          .computeIfAbsent(copy.stream(), first -> new ArrayList<>())
          .add(LogStorageEngine.message(copy, event));
    }
  }

  /** Has the snapshots stored with the batch. */
  void store() {
    Map<String, DomainEventMessage<?>> stored = new HashMap<>();
    session
        .findCurrent(
            session.sql(), events.keySet().stream().filter(stream -> first(stream) > 1).toList())
        .forEach(snapshot -> stored.put(snapshot.getAggregateIdentifier(), snapshot));
    events.forEach(
        (stream, copies) ->
            InstanceSnapshots.after(stored.get(stream), first(stream) == 1 ? whole(stream) : copies)
                .ifPresent(session::storeSnapshot));
  }

  private long first(String stream) {
    return requireNonNull(events.get(stream)).get(0).getSequenceNumber();
  }

  /** An instance has no snapshot until its second event. */
  private List<DomainEventMessage<?>> whole(String stream) {
    return session
        .entries(stream, 0)
        .<DomainEventMessage<?>>map(LogStorageEngine::message)
        .toList();
  }
}

package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventsourcing.eventstore.DomainEventStream;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.jspecify.annotations.Nullable;

/**
 * The log as Axon's storage engine. Appending and loading aggregates belong to the writer, and see
 * its batch. Streaming processors have a source of their own, which notices a rewind.
 */
public final class LogStorageEngine implements EventStorageEngine {
  private final JdbcBatchStore batch;

  public LogStorageEngine(JdbcBatchStore batch) {
    this.batch = batch;
  }

  @Override
  public void appendEvents(List<? extends EventMessage<?>> events) {
    batch.append(events);
  }

  @Override
  public DomainEventStream readEvents(String stream, long firstSequence) {
    return DomainEventStream.of(
        batch.session().entries(stream, firstSequence).map(LogStorageEngine::message));
  }

  @Override
  public void storeSnapshot(DomainEventMessage<?> snapshot) {
    batch.session().storeSnapshot(snapshot);
  }

  @Override
  public Optional<DomainEventMessage<?>> readSnapshot(String stream) {
    return batch.session().snapshot(stream);
  }

  @Override
  public Stream<? extends TrackedEventMessage<?>> readEvents(
      @Nullable TrackingToken token, boolean mayBlock) {
    throw new UnsupportedOperationException("Follow the log through Engine.events()");
  }

  /** An event's link serves as its identifier: it is unique, and the same on every read. */
  public static DomainEventMessage<?> message(LogEntry entry) {
    return message(entry, LogFormat.CODEC.decode(entry));
  }

  static DomainEventMessage<?> message(LogEntry entry, LoggedEvent event) {
    return new GenericDomainEventMessage<>(
        event.stream().kind(),
        entry.stream(),
        entry.sequence(),
        event.payload(),
        event.metadata().asMap(),
        HexFormat.of().formatHex(entry.link()),
        entry.time());
  }
}

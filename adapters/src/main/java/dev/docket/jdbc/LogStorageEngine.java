package dev.docket.jdbc;

import dev.docket.format.Format;
import dev.docket.log.LogEntry;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventhandling.GenericTrackedDomainEventMessage;
import org.axonframework.eventhandling.GlobalSequenceTrackingToken;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventsourcing.eventstore.DomainEventStream;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.jspecify.annotations.Nullable;

/**
 * The log as Axon's storage engine. Appending and loading aggregates belong to the writer, and see
 * its batch. Tracking reads may come from any thread, and see only what is durable.
 */
public final class LogStorageEngine implements EventStorageEngine {
  private final JdbcBatchStore batch;
  private final Store store;

  public LogStorageEngine(JdbcBatchStore batch, Store store) {
    this.batch = batch;
    this.store = store;
  }

  @Override
  public void appendEvents(List<? extends EventMessage<?>> events) {
    batch.append(events);
  }

  @Override
  public DomainEventStream readEvents(String stream, long firstSequence) {
    WriterSession session = batch.session();
    return DomainEventStream.of(
        Stream.iterate(
                session.stream(stream, firstSequence),
                page -> !page.isEmpty(),
                page ->
                    EventTable.mayGoOn(page)
                        ? session.stream(stream, last(page).sequence() + 1)
                        : List.of())
            .flatMap(List::stream)
            .map(LogStorageEngine::message));
  }

  @Override
  public void storeSnapshot(DomainEventMessage<?> snapshot) {
    batch.session().snapshots().put(snapshot);
  }

  @Override
  public Optional<DomainEventMessage<?>> readSnapshot(String stream) {
    return batch.session().snapshots().find(stream);
  }

  @Override
  public Stream<? extends TrackedEventMessage<?>> readEvents(
      @Nullable TrackingToken token, boolean mayBlock) {
    long start = token == null ? 0 : token.position().orElse(0);
    return Stream.iterate(
            durableAfter(start),
            page -> !page.isEmpty(),
            page -> durableAfter(last(page).position()))
        .flatMap(List::stream)
        .map(
            entry ->
                new GenericTrackedDomainEventMessage<>(
                    new GlobalSequenceTrackingToken(entry.position()), message(entry)));
  }

  @Override
  public TrackingToken createHeadToken() {
    return new GlobalSequenceTrackingToken(store.read(Snapshot::position));
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return new GlobalSequenceTrackingToken(
        store.read(snapshot -> snapshot.log().positionAt(time.minusNanos(1))));
  }

  private List<LogEntry> durableAfter(long position) {
    return store.read(snapshot -> snapshot.log().page(position, snapshot.position(), Set.of()));
  }

  private static LogEntry last(List<LogEntry> page) {
    return page.get(page.size() - 1);
  }

  /** An event's link serves as its identifier: it is unique, and the same on every read. */
  static DomainEventMessage<?> message(LogEntry entry) {
    Recorded event = Format.CODEC.decode(entry);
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

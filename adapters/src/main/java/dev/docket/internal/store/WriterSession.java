package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.jooq.DSLContext;

/**
 * The writer's connections, and what it has buffered for them. It is replaced as a whole after any
 * failure.
 */
final class WriterSession implements AutoCloseable {
  private final WriterConnection connection;
  private final PrefetchConnection prefetching;
  private final long cutover;
  private final JdbcLogAppender appender;
  private final SnapshotTable snapshots;

  /** Of each stream that this batch has appended to. */
  private Map<String, Long> lastSequences = new HashMap<>();

  /** The streams that the previous batch appended to. */
  private Set<String> previousStreams = Set.of();

  /** Whether the previous batch merged the index's tail, which a prefetch may not see yet. */
  private boolean previousMerged;

  private long mergesBefore;

  /** The streams whose snapshots have been looked for in this batch. */
  private final Set<String> sought = new HashSet<>();

  /** By stream, snapshots that were read for this batch, and that no event follows. */
  private final Map<String, DomainEventMessage<?>> current = new HashMap<>();

  /** By stream, the snapshots to store as the batch ends. */
  private final Map<String, DomainEventMessage<?>> due = new HashMap<>();

  WriterSession(Database database) {
    connection = new WriterConnection(database);
    prefetching = new PrefetchConnection(database, connection);
    cutover = database.cutover();
    appender = new JdbcLogAppender(connection.sql(), cutover);
    snapshots = new SnapshotTable(connection.sql());
  }

  WriterConnection connection() {
    return connection;
  }

  PrefetchConnection prefetching() {
    return prefetching;
  }

  JdbcLogAppender appender() {
    return appender;
  }

  SnapshotTable snapshots() {
    return snapshots;
  }

  DSLContext sql() {
    return connection.sql();
  }

  /** The head, counting all of the batch's events. */
  LogHead head() {
    return appender.head();
  }

  /** The log with the batch's events, which are inserted before each read. */
  LogReader log() {
    return new JdbcLogReader(sql(), cutover, appender::flush);
  }

  /** Reads the current snapshots of aggregates that are about to be loaded, in one query. */
  void prefetchSnapshots(Stream<String> streams) {
    List<String> wanted =
        streams
            .filter(stream -> !prefetching.mayServe() || !previousStreams.contains(stream))
            .filter(stream -> !lastSequences.containsKey(stream) && sought.add(stream))
            .toList();
    if (!wanted.isEmpty()) {
      findCurrent(previousMerged ? sql() : prefetching.sql(), wanted)
          .forEach(snapshot -> current.put(snapshot.getAggregateIdentifier(), snapshot));
    }
  }

  /** Those of the streams' snapshots that are small, and that no stored event follows. */
  List<DomainEventMessage<?>> findCurrent(DSLContext sql, List<String> streams) {
    StreamIndexWriter index = appender.index();
    return new SnapshotTable(sql)
        .findCurrentBeforeTail(streams).stream()
            .filter(
                found ->
                    !index.hasInTailAfter(
                        found.getAggregateIdentifier(), found.getSequenceNumber()))
            .toList();
  }

  /** Whether the stream's aggregate can be loaded without a read. */
  boolean isPrefetched(String stream) {
    return current.containsKey(stream);
  }

  Optional<DomainEventMessage<?>> snapshot(String stream) {
    return Optional.<DomainEventMessage<?>>ofNullable(current.get(stream))
        .or(() -> snapshots.find(stream));
  }

  /**
   * A stream's entries, including the batch's own. Those stay buffered, so that loading an
   * aggregate does not split the batch's insert.
   */
  Stream<LogEntry> entries(String stream, long fromSequence) {
    DomainEventMessage<?> snapshot = current.get(stream);
    if (snapshot != null && fromSequence > snapshot.getSequenceNumber()) {
      return Stream.empty();
    }
    return Stream.concat(
        new JdbcLogReader(sql(), cutover).entries(stream, fromSequence),
        appender.buffered(stream, fromSequence));
  }

  /**
   * Guards a stream's sequence within the batch. The head's compare-and-set guards it between
   * batches.
   */
  void append(LogEntry entry) {
    Long last = lastSequences.put(entry.stream(), entry.sequence());
    if (last != null && entry.sequence() != last + 1) {
      throw new IllegalStateException(
          "The event at position " + entry.position() + " is not the next in its stream");
    }
    current.remove(entry.stream());
    appender.append(entry);
  }

  void storeSnapshot(DomainEventMessage<?> snapshot) {
    due.put(snapshot.getAggregateIdentifier(), snapshot);
  }

  /** Forgets the snapshots that it has read, or is about to store. */
  void forgetSnapshots() {
    sought.clear();
    current.clear();
    due.clear();
  }

  /** Ends the batch. A snapshot that one of its events follows is left out. */
  void flush() {
    appender.flush();
    snapshots.write(due.values().stream().filter(this::isLatest).toList());
    previousStreams = lastSequences.keySet();
    previousMerged = appender.index().merges() != mergesBefore;
    mergesBefore = appender.index().merges();
    lastSequences = new HashMap<>();
    forgetSnapshots();
  }

  private boolean isLatest(DomainEventMessage<?> snapshot) {
    Long last = lastSequences.get(snapshot.getAggregateIdentifier());
    return last == null || last == snapshot.getSequenceNumber();
  }

  @Override
  public void close() {
    connection.close();
    prefetching.close();
  }
}

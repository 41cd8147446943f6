package dev.docket.jdbc;

import static java.util.Objects.requireNonNull;

import dev.docket.error.StoreUnavailableException;
import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.log.Chain;
import dev.docket.log.EventMetadata;
import dev.docket.log.LogEntry;
import dev.docket.log.LogReader;
import dev.docket.log.LogTail;
import dev.docket.log.Recorded;
import dev.docket.log.StoredAs;
import dev.docket.log.StreamId;
import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.RoundTrip;
import dev.docket.writer.AggregateCache;
import dev.docket.writer.BatchStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.axonframework.eventhandling.DomainEventMessage;
import org.jspecify.annotations.Nullable;

/**
 * The writer's transaction. Events, read models and evidence go to the database together, and the
 * log's tail moves only once they are durable.
 */
public final class JdbcBatchStore implements BatchStore, AutoCloseable {
  /**
   * If other nodes wrote more than this, dropping the caches is quicker than reading what they
   * touched.
   */
  private static final long MAX_FOREIGN_EVENTS = 5_000;

  /** How long the writer tries to find out what became of a commit. */
  private static final Duration INQUIRY_LIMIT = Duration.ofSeconds(15);

  private static final Duration INQUIRY_PAUSE = Duration.ofMillis(200);

  private final Database database;
  private final LiveModels models;
  private final AggregateCache aggregates;
  private final LogTail tail;
  private final Clock clock;
  private @Nullable WriterSession session;

  /** As this batch found it. */
  private Head locked = new Head(0, Chain.origin(), 0, 0);

  /** With this batch's events. Between batches, what the caches reflect. */
  private Head head = locked;

  private volatile boolean failing;

  public JdbcBatchStore(
      Database database, LiveModels models, AggregateCache aggregates, LogTail tail, Clock clock) {
    this.database = database;
    this.models = models;
    this.aggregates = aggregates;
    this.tail = tail;
    this.clock = clock;
  }

  /** Whether the last batch failed for the store's sake. */
  public boolean isFailing() {
    return failing;
  }

  @Override
  public void begin() {
    boolean cold = session == null;
    if (session == null) {
      session = new WriterSession(database);
      database
          .vendor()
          .sync(
              session
                  .sql()); // The last connection may have been lost between a commit and its sync.
    }
    locked = Head.lock(session.sql());
    tail.advance(locked.position());
    if (!cold && locked.position() != head.position()) {
      forgetForeign(session.log());
    }
    if (locked.epoch() != head.epoch()) {
      aggregates
          .removeAll(); // Another node's rebuild may have dropped the snapshots they came from.
    }
    models.open(session.sql(), session.log(), locked.epoch());
    head = locked;
  }

  @Override
  public long position() {
    return head.position();
  }

  /**
   * Gives one unit of work's events their positions and links, and hands them to the read models.
   */
  void append(List<DomainEventMessage<?>> unit) {
    long timeMicros = Math.max(LogEntry.micros(clock.instant()), head.timeMicros());
    int left = unit.size();
    for (DomainEventMessage<?> event : unit) {
      left--;
      StreamId stream = StreamId.parse(event.getAggregateIdentifier());
      StoredAs name = Format.CODEC.nameOf(event.getPayloadType());
      var metadata =
          new EventMetadata(left, (String) event.getMetaData().get(EventMetadata.RECORD));
      LogEntry entry =
          new LogEntry(
                  head.position() + 1,
                  event.getAggregateIdentifier(),
                  event.getSequenceNumber(),
                  name.value(),
                  name.revision(),
                  stream.tenant(),
                  timeMicros,
                  Json.bytes(metadata),
                  Json.bytes(event.getPayload()),
                  head.link())
              .chainedTo(head.link());
      session().add(entry);
      head = head.after(entry);
      models.apply(
          new Recorded(
              entry.position(),
              stream,
              entry.sequence(),
              entry.time(),
              metadata,
              event.getPayload()));
    }
  }

  /** On the writer's thread: drops every aggregate's snapshot, and what was loaded from one. */
  public void dropSnapshots() {
    session().flush();
    session().sql().execute("delete from docket_snapshot");
    aggregates.removeAll();
  }

  WriterSession session() {
    return requireNonNull(session, "Only the writer appends to the log and loads aggregates");
  }

  @Override
  public void commit() {
    WriterSession open = session();
    Catalog catalog = models.catalog();
    head = head.inEpoch(catalog.epoch());
    boolean moved =
        head.position() != locked.position() || head.epoch() != locked.epoch() || failing;
    if (failing && head.position() == locked.position()) {
      open.snapshots().requireRoom();
    }
    RoundTrip.gather(
        open.sql(),
        () -> {
          open.flush();
          models.flush();
          if (moved) {
            head.write(open.sql());
          }
        });
    if (!moved) {
      open.commit(); // Nothing was decided, so there is nothing to be in doubt about.
      return;
    }
    try {
      open.commit();
      database.vendor().sync(open.sql());
    } catch (RuntimeException lost) {
      disconnect();
      if (!landed(catalog, lost)) {
        throw lost;
      }
    }
    failing = false;
    tail.advance(head.position());
  }

  @Override
  public RuntimeException abandon(RuntimeException failure) {
    disconnect();
    RuntimeException translated =
        failure instanceof CommitUnknownException ? failure : SqlFaults.translate(failure);
    failing =
        translated instanceof StoreUnavailableException
            || translated instanceof CommitUnknownException;
    return translated;
  }

  @Override
  public void close() {
    disconnect();
  }

  private void disconnect() {
    models.discard();
    aggregates.removeAll();
    if (session != null) {
      session.close();
      session = null;
    }
  }

  private void forgetForeign(LogReader log) {
    long foreign = locked.position() - head.position();
    if (foreign < 0 || foreign > MAX_FOREIGN_EVENTS) {
      models.discard();
      aggregates.removeAll();
      return;
    }
    log.forEach(
        head.position(),
        locked.position(),
        Set.of(),
        entry -> {
          aggregates.remove(entry.stream());
          if (models.follows(entry.type())) {
            models.forget(Format.CODEC.decode(entry));
          }
        });
  }

  /**
   * Looks in the log for the batch. One with no events only moved pointers. Taking the head's lock
   * waits for the lost transaction to end, one way or the other.
   */
  private boolean landed(Catalog meant, RuntimeException lost) {
    long deadline = System.nanoTime() + INQUIRY_LIMIT.toNanos();
    do {
      try (var inquiry = new WriterSession(database)) {
        Head found = Head.lock(inquiry.sql());
        boolean landed =
            head.position() == locked.position()
                ? Catalog.load(inquiry.sql(), found.epoch(), meant.program())
                    .pointers()
                    .equals(meant.pointers())
                : inquiry
                    .log()
                    .at(head.position())
                    .filter(entry -> Arrays.equals(entry.link(), head.link()))
                    .isPresent();

        database.vendor().sync(inquiry.sql());
        return landed;
      } catch (RuntimeException stillDown) {
        failing = true;
        LockSupport.parkNanos(INQUIRY_PAUSE.toNanos());
      }
    } while (System.nanoTime() - deadline < 0);
    throw new CommitUnknownException(lost);
  }
}

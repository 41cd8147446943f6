package dev.docket.jdbc;

import static java.util.Objects.requireNonNull;

import dev.docket.error.StoreUnavailableException;
import dev.docket.format.Format;
import dev.docket.log.EventMetadata;
import dev.docket.log.LogEntry;
import dev.docket.log.LogTail;
import dev.docket.log.Recorded;
import dev.docket.log.StreamId;
import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.Foresight;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.RoundTrip;
import dev.docket.writer.AggregateCache;
import dev.docket.writer.BatchStore;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessage;
import org.jspecify.annotations.Nullable;

/**
 * The writer's transaction. Events, read models and evidence go to the database together, and the
 * log's tail moves only once they are durable.
 */
public final class JdbcBatchStore implements BatchStore, AutoCloseable {
  /** If other nodes wrote more than this, dropping the caches is quicker than following them. */
  private static final long MAX_FOREIGN_EVENTS = 5_000;

  private final Database database;
  private final LiveModels models;
  private final Foresight foresight;
  private final AggregateCache aggregates;
  private final LogTail tail;
  private final Clock clock;
  private @Nullable WriterSession session;

  /** The head on which this batch builds. A speculative batch assumes it. */
  private Head base = Head.ORIGIN;

  /** The timeline in which the caches were filled. */
  private long timeline;

  /** The previous batch's commit, or null if the caches have been dropped since. */
  private @Nullable JdbcCommit last;

  /**
   * The head that a commit with a lost answer may still replace, until that head has been
   * invalidated.
   */
  private @Nullable Head claimed;

  private long bytes;
  private volatile boolean failing;

  public JdbcBatchStore(
      Database database, LiveModels models, AggregateCache aggregates, LogTail tail, Clock clock) {
    this.database = database;
    this.models = models;
    this.foresight = models.foresight();
    this.aggregates = aggregates;
    this.tail = tail;
    this.clock = clock;
  }

  /** Whether the last batch failed because of the store. */
  public boolean isFailing() {
    return failing;
  }

  @Override
  public void begin() {
    foresight.begin(false);
    bytes = 0;
    LogTail.State known = tail.state();
    if (known.timeline() != timeline) {
      disconnect(); // The connection may be to a server that is no longer the primary.
    }
    Head cached = session == null ? null : session.head();
    if (session == null) {
      session = new WriterSession(database);
      // The last connection may have been lost between a commit and its sync.
      database.vendor().sync(session.sql());
    }
    session.connection().beforeUse(null);
    if (claimed != null) {
      claimed.retire(session.sql());
      claimed = null;
    }
    base = Head.lock(session.sql());
    if (base.needsNewerWriter()) {
      throw new StoreUnavailableException(StoreFormat.tooOldFor(base), null);
    }
    session.moveTo(base);
    timeline = tail.observe(known, base.mark(), session.log());
    if (timeline != known.timeline()) {
      disconnect();
      begin();
      return;
    }
    if (cached != null && !base.isSameAs(cached)) {
      foresight.surprise();
      catchUpFrom(cached);
    }
    models.open(session.sql(), session.log(), base.epoch());
  }

  @Override
  public boolean mayRunAhead() {
    return last != null && !failing && timeline == tail.timeline() && foresight.isSound();
  }

  @Override
  public void beginAhead() {
    foresight.begin(true);
    bytes = 0;
    JdbcCommit before = requireNonNull(last);
    WriterConnection connection = session().connection();
    base = session().head();
    connection.beforeUse(
        () -> {
          long start = System.nanoTime();
          boolean asExpected = before.await() && Head.lock(connection.direct()).isSameAs(base);
          foresight.waited(System.nanoTime() - start);
          if (!asExpected) {
            throw new OvertakenException();
          }
        });
  }

  /** Ends a batch's speculation: waits for the previous commit, and locks the head. */
  public void takeLock() {
    session().connection().acquire();
  }

  @Override
  public long position() {
    return session().head().position();
  }

  @Override
  public long bytes() {
    return bytes;
  }

  /**
   * Gives one unit of work's events their positions and links, and hands them to the read models.
   */
  void append(List<? extends EventMessage<?>> unit) {
    WriterSession open = session();
    Instant time =
        LogEntry.instant(Math.max(LogEntry.micros(clock.instant()), open.head().timeMicros()));
    int left = unit.size();
    for (EventMessage<?> message : unit) {
      var event = (DomainEventMessage<?>) message;
      var recorded =
          new Recorded(
              open.head().position() + 1,
              StreamId.parse(event.getAggregateIdentifier()),
              event.getSequenceNumber(),
              time,
              new EventMetadata(--left, (String) event.getMetaData().get(EventMetadata.RECORD)),
              event.getPayload());
      LogEntry entry = Format.CODEC.encode(recorded, open.head().link());
      open.add(entry);
      bytes += entry.payload().length;
      models.apply(recorded);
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
  public Commit seal() {
    WriterSession open = session();
    Catalog catalog = models.catalog();
    Head head = open.head().inEpoch(catalog.epoch());
    open.moveTo(head);
    boolean moves = !head.isSameAs(base) || failing;
    if (!moves) {
      takeLock(); // Its answers too hold only if the log is as it expected.
    } else if (failing && head.position() == base.position()) {
      open.snapshots().requireRoom();
    }
    RoundTrip writes =
        RoundTrip.gather(
            open.sql(),
            () -> {
              if (moves) {
                head.replace(open.sql(), base);
              }
              open.flush();
              models.flush();
            });
    var move =
        moves ? new JdbcCommit.Move(base, head, catalog, !open.connection().isUnused()) : null;
    last =
        new JdbcCommit(database, open.connection().direct(), writes, move, new Outcomes(timeline));
    return last;
  }

  @Override
  public RuntimeException abandon(RuntimeException failure) {
    disconnect();
    if (failure instanceof CommitUnknownException) {
      failing = true;
      return failure;
    }
    if (failure instanceof OvertakenException
        || (foresight.isAhead() && SqlFaults.isViolation(failure))) {
      foresight.surprise();
      return new OvertakenException();
    }
    RuntimeException translated = SqlFaults.translate(failure);
    failing = translated instanceof StoreUnavailableException;
    return translated;
  }

  @Override
  public void close() {
    disconnect();
  }

  private void disconnect() {
    last = null;
    models.discard();
    aggregates.removeAll();
    if (session != null) {
      session.connection().close();
      session = null;
    }
  }

  private void catchUpFrom(Head cached) {
    long foreign = base.position() - cached.position();
    // With another epoch, a rebuild may have dropped the snapshots that aggregates came from.
    if (foreign <= 0 || foreign > MAX_FOREIGN_EVENTS || base.epoch() != cached.epoch()) {
      models.discard();
      aggregates.removeAll();
      return;
    }
    session()
        .log()
        .forEach(
            cached.position(),
            base.position(),
            Set.of(),
            entry -> {
              aggregates.follow(
                  entry.stream(), entry.sequence(), () -> LogStorageEngine.message(entry));
              if (models.follows(entry.type())) {
                models.follow(Format.CODEC.decode(entry));
              }
            });
  }

  private final class Outcomes implements JdbcCommit.Listener {
    private final long begunIn;

    Outcomes(long begunIn) {
      this.begunIn = begunIn;
    }

    @Override
    public void durable(Head reached) {
      failing = false;
      tail.advance(begunIn, reached.mark());
    }

    @Override
    public void lost(@Nullable Head expected) {
      claimed = expected;
      disconnect();
    }

    @Override
    public void unreachable() {
      failing = true;
    }
  }
}

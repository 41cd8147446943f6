package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.action.execution.NamedInstances;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCache;
import dev.docket.internal.log.writer.BatchStore;
import dev.docket.internal.log.writer.BatchStore.CommitUnknownException;
import dev.docket.internal.log.writer.BatchStore.SpeculationFailedException;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.sql.PipelinedWrites;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessage;
import org.jspecify.annotations.Nullable;

/**
 * The writer's transaction. Events, read models and evidence go to the database together, and the
 * log's tail advances only once they are durable.
 */
public final class JdbcBatchStore implements BatchStore, AutoCloseable {
  /** If other nodes wrote more than this, dropping the caches is quicker than following them. */
  private static final long MAX_FOREIGN_EVENTS = 5_000;

  private final Database database;
  private final WriterReadModels models;
  private final SpeculationPolicy speculation;
  private final AggregateCache aggregates;
  private final WriteBehind writeBehind;
  private final LogTail tail;
  private final Clock clock;
  private @Nullable WriterSession session;

  /** The head on which this batch builds. A speculative batch assumes it. */
  private LogHead base = LogHead.ORIGIN;

  /** The timeline in which the caches were filled. */
  private long timeline;

  /**
   * The head that a commit with a lost answer may still replace, until that head has been
   * invalidated.
   */
  private @Nullable LogHead headInDoubt;

  private final List<NamedInstances> aboutToChange = new ArrayList<>();
  private long bytes;
  private volatile boolean failing;

  public JdbcBatchStore(
      Database database,
      WriterReadModels models,
      AggregateCache aggregates,
      WriteBehind writeBehind,
      LogTail tail,
      Clock clock) {
    this.database = database;
    this.models = models;
    this.speculation = models.speculation();
    this.aggregates = aggregates;
    this.writeBehind = writeBehind;
    this.tail = tail;
    this.clock = clock;
  }

  /** Whether the last batch failed because of the store. */
  public boolean isFailing() {
    return failing;
  }

  @Override
  public void begin() {
    speculation.beginBatch(false);
    bytes = 0;
    LogTail.State known = tail.state();
    if (known.timeline() != timeline) {
      disconnect(); // The connection may be to a server that is no longer the primary.
    }
    LogHead cached = session == null ? null : session.head();
    if (session == null) {
      session = new WriterSession(database);
      // The last connection may have been lost between a commit and its sync.
      database.vendor().sync(session.sql());
    }
    session.connection().beforeUse(null);
    if (headInDoubt != null) {
      headInDoubt.invalidate(session.sql());
      headInDoubt = null;
    }
    base = LogHead.lock(session.sql());
    if (base.needsNewerWriter()) {
      throw StoreVersion.outdated(base);
    }
    session.appender().moveTo(base);
    if (!base.mark().equals(known.head())) {
      database.awaitReplicas(session.sql());
    }
    timeline = tail.observe(known, base.mark(), session.log());
    if (timeline != known.timeline()) {
      disconnect();
      begin();
      return;
    }
    boolean asLeft = cached != null && base.isSameAs(cached);
    if (!asLeft) {
      session.appender().index().restart();
    }
    if (cached != null && !asLeft) {
      speculation.backOff();
      catchUpFrom(cached);
    }
    models.open(session.sql(), session.log(), base.epoch());
    if (base.trails() && !asLeft) {
      models.setBacklog(base.trailsAfter(), base.position());
    }
  }

  @Override
  public boolean maySpeculate() {
    return session != null && !failing && timeline == tail.timeline() && speculation.maySpeculate();
  }

  @Override
  public void beginSpeculatively(BooleanSupplier awaitPrevious) {
    // Only a speculative batch is sure to have changed no table behind its projectors' backs.
    List<LogHead> readable =
        speculation.isSpeculating() ? List.of(base, session().head()) : List.of(session().head());
    base = session().head();
    session().prefetching().beginBatch(isCommitted(base) ? List.of() : readable);
    speculation.beginBatch(true);
    bytes = 0;
    WriterConnection connection = session().connection();
    connection.beforeUse(
        () -> {
          long start = System.nanoTime();
          boolean asExpected =
              awaitPrevious.getAsBoolean() && LogHead.lock(connection.direct()).isSameAs(base);
          models.stopwatch().excludeWait(System.nanoTime() - start);
          if (!asExpected) {
            throw new SpeculationFailedException();
          }
        });
  }

  private boolean isCommitted(LogHead head) {
    return tail.position() >= head.position();
  }

  /** Ends a batch's speculation: waits for the previous commit, and locks the head. */
  private void takeLock() {
    session().connection().acquire();
  }

  /**
   * Reads the rows that the batch's next requests will need, in a few queries. Their snapshots
   * follow when the first is needed, since a request may change nothing.
   */
  public void prefetch(NamedInstances named) {
    models.projector(InstanceReadModel.MODEL).prefetch(named::all, session().prefetching()::sql);
    aboutToChange.add(named);
  }

  /** Takes the lock, unless the aggregate is an instance that has a current snapshot. */
  public void beforeLoading(String stream) {
    if (StreamId.parse(stream).kind().equals(InstanceStream.KIND)) {
      Stream<String> others =
          aboutToChange.stream()
              .flatMap(named -> named.changed().stream())
              .map(instance -> instance.streamId().encode())
              .filter(other -> !aggregates.contains(other));
      session().prefetchSnapshots(Stream.concat(Stream.of(stream), others));
      aboutToChange.clear();
    }
    if (!session().isPrefetched(stream)) {
      takeLock();
    }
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
  public void append(List<? extends EventMessage<?>> unit) {
    WriterSession open = session();
    Instant time =
        LogEntry.instant(Math.max(LogEntry.micros(clock.instant()), open.head().timeMicros()));
    int left = unit.size();
    for (EventMessage<?> message : unit) {
      var event = (DomainEventMessage<?>) message;
      var logged =
          new LoggedEvent(
              open.head().position() + 1,
              StreamId.parse(event.getAggregateIdentifier()),
              event.getSequenceNumber(),
              time,
              new EventMetadata(--left, (String) event.getMetaData().get(EventMetadata.RECORD)),
              event.getPayload(),
              event.getMetaData().get(LoggedEvent.ATTACHMENT));
      requireInFormat(logged.payload());
      LogEntry entry = LogFormat.CODEC.encode(logged, open.head().link());
      open.append(entry);
      bytes += entry.payloadBytes();
      models.apply(logged);
    }
  }

  private void requireInFormat(Object event) {
    var name = LogFormat.CODEC.nameOf(event.getClass());
    if (name.sinceFormat() > models.catalog().format()) {
      throw new IllegalStateException(name.value() + " is newer than the format in force");
    }
  }

  /** On the writer's thread: shuts out every Docket of an older format, as this batch commits. */
  public void raiseFormat() {
    StoreVersion.raise(session().sql(), LogFormat.VERSION);
  }

  /**
   * Begins a unit of work with copies from another log, and hands them to the read models. The next
   * event that is appended ends the unit.
   */
  public void appendCopies(List<LogEntry> copies) {
    WriterSession open = session();
    long time = LogEntry.micros(clock.instant());
    time =
        copies.stream()
            .mapToLong(LogEntry::timeMicros)
            .reduce(Math.max(time, open.head().timeMicros()), Math::max);
    models.readAhead(copies);
    var snapshots = new CopySnapshots(open);
    int left = copies.size();
    for (LogEntry copy : copies) {
      LogEntry entry = copy.placedAt(position() + 1, time, left--).chainedTo(open.head().link());
      open.append(entry);
      bytes += entry.payloadBytes();
      if (models.handles(entry.type())) {
        LoggedEvent event = LogFormat.CODEC.decode(entry);
        models.apply(event);
        snapshots.add(entry, event);
      }
    }
    snapshots.store();
  }

  /** Makes the next event come after another log's entry, in position and in time. */
  public void skipPast(LogEntry foreign) {
    session().appender().moveTo(session().head().past(foreign));
  }

  /**
   * On the writer's thread: stores redacted copies in place of the entries at their positions, and
   * drops their streams' snapshots and the cached aggregates. The batch must also append an event,
   * or it would not be synced.
   */
  public void replace(Collection<LogEntry> redacted) {
    session().appender().replace(redacted);
    session()
        .snapshots()
        .delete(redacted.stream().map(LogEntry::stream).collect(Collectors.toSet()));
    session().forgetSnapshots();
    aggregates.clear();
  }

  /** On the writer's thread, in a batch that has an event: empties the stream index's tail. */
  public void mergeIndexTail() {
    session().appender().flushAndMerge();
  }

  /** On the writer's thread: drops every aggregate's snapshot, and what was loaded from one. */
  public void dropSnapshots() {
    session().snapshots().deleteAll();
    session().forgetSnapshots();
    aggregates.clear();
  }

  WriterSession session() {
    return requireNonNull(session, "Only the writer appends to the log and loads aggregates");
  }

  @Override
  public Commit seal() {
    WriterSession open = session();
    ReadModelCatalog catalog = models.catalog();
    LogHead reached = open.head().inEpoch(catalog.epoch());
    if (reached.epoch() != base.epoch()) {
      aggregates.clear(); // They may hold rows, which would keep the last program in memory.
    }
    aboutToChange.clear(); // It holds the batch's requests.
    aggregates.takeSnapshots().forEach(open::storeSnapshot);
    boolean advances = !reached.isSameAs(base) || failing;
    if (!advances) {
      takeLock(); // Its answers too hold only if the log is as it expected.
    } else if (failing && reached.position() == base.position()) {
      open.snapshots().requireFreeSpace();
    }
    LogHead head = reached.trailingAfter(chooseTrail());
    open.appender().moveTo(head);
    PipelinedWrites writes =
        PipelinedWrites.collect(
            open.sql(),
            () -> {
              if (advances || !head.isSameAs(base)) {
                head.replace(open.sql(), base);
              }
              open.flush();
              models.endBatch(!head.trails());
            });
    var update =
        advances
            ? new JdbcCommit.HeadUpdate(base, head, catalog, !open.connection().isUnused())
            : null;
    return new JdbcCommit(
        database, open.connection().direct(), writes, update, new CommitListener(timeline));
  }

  /**
   * Chooses the next head's {@link LogHead#trailsAfter}. A batch that has used the connection may
   * have written some of its rows, so it writes them all. So does one that has prefetched: its rows
   * are unlikely to change again soon, and a large write would hold up the next batches.
   */
  private long chooseTrail() {
    long held = base.trails() ? base.trailsAfter() : base.position();
    boolean able =
        session().connection().isUnused()
            && session().prefetching().isUnused()
            && models.mayWriteBehind();
    return writeBehind.endBatch(able, position() - held) || models.hasBacklog() ? held : 0;
  }

  @Override
  public RuntimeException abandon(RuntimeException failure) {
    disconnect();
    if (failure instanceof CommitUnknownException) {
      failing = true;
      return failure;
    }
    if (failure instanceof SpeculationFailedException
        || (speculation.isSpeculating() && SqlFaults.isViolation(failure))) {
      speculation.backOff();
      return new SpeculationFailedException();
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
    aboutToChange.clear();
    models.discard();
    aggregates.clear();
    if (session != null) {
      session.close();
      session = null;
    }
  }

  private void catchUpFrom(LogHead cached) {
    long foreign = base.position() - cached.position();
    // With another epoch, a rebuild may have dropped the snapshots that aggregates came from.
    if (foreign <= 0
        || foreign > MAX_FOREIGN_EVENTS
        || base.epoch() != cached.epoch()
        || base.trails()
        || cached.trails()) {
      models.discard();
      aggregates.clear();
      return;
    }
    session().log().forEach(cached.position(), base.position(), Set.of(), this::applyForeign);
  }

  private void applyForeign(LogEntry entry) {
    if (aggregates.contains(entry.stream()) || models.handles(entry.type())) {
      LoggedEvent event = LogFormat.CODEC.decode(entry);
      aggregates.applyForeign(LogStorageEngine.message(entry, event));
      models.applyToCaches(event);
    }
  }

  private final class CommitListener implements JdbcCommit.Listener {
    private final long begunIn;

    CommitListener(long begunIn) {
      this.begunIn = begunIn;
    }

    @Override
    public void durable(LogHead reached) {
      failing = false;
      tail.advance(begunIn, reached.mark());
    }

    @Override
    public void lost(@Nullable LogHead expected) {
      headInDoubt = expected;
      disconnect();
    }

    @Override
    public void unreachable() {
      failing = true;
    }
  }
}

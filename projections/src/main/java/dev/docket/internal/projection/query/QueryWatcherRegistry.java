package dev.docket.internal.projection.query;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.TenantLimiter;
import dev.docket.internal.support.Threads;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A node's live queries. In rounds at a fixed interval it reads what the log has gained, from any
 * node, and queues the queries that this may have changed. The writer never waits for it. With no
 * live queries there are no rounds.
 */
public final class QueryWatcherRegistry implements AutoCloseable {
  public static final int MAX_WATCHERS = 2_000;
  static final int MAX_PER_ACTOR = 100;
  static final Duration ROUND = Duration.ofMillis(100);
  private static final int THREADS = 2;
  public static final Problem STOPPING =
      ErrorCode.STORE_UNAVAILABLE.problem("This node is stopping. Subscribe again.");

  private final QueryService queries;
  private final LogTail tail;
  private final Clock clock;
  private final TenantLimiter slots;

  /** Each with the action that releases its slot. */
  private final Map<QueryWatcher, Runnable> started = new ConcurrentHashMap<>();

  private final TenantScheduler runs = new TenantScheduler("docket-live-query", THREADS);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("docket-live-rounds"));
  private @Nullable Future<?> rounds;

  // Only the timer's thread uses these.
  private long round;
  private LogTail.@Nullable State seen;
  private @Nullable ChangeMark latest;

  /** {@code slots} has a capacity of {@link #MAX_WATCHERS}. */
  public QueryWatcherRegistry(
      QueryService queries, LogTail tail, Clock clock, TenantLimiter slots) {
    this.queries = queries;
    this.tail = tail;
    this.clock = clock;
    this.slots = slots;
  }

  public WatchQuery.Opened open(WatchQuery request) {
    reserve(request.actor()).run(); // A caller past the limits is refused before its query runs.
    var query = new RunQuery(request.actor(), request.request());
    ChangeMark mark = queries.changeMark();
    QueryService.SourcedAnswer first = queries.runWithSources(query);
    return new WatchQuery.Opened(
        first.answer(), new QueryWatcher(this, queries, query, mark, first));
  }

  synchronized void add(QueryWatcher watcher) {
    started.put(watcher, reserve(watcher.actor()));
    if (rounds == null) {
      rounds =
          timer.scheduleWithFixedDelay(
              Faults.reporting("Live queries wait for the store", this::runRound),
              0,
              ROUND.toMillis(),
              TimeUnit.MILLISECONDS);
    }
  }

  synchronized void remove(QueryWatcher watcher) {
    Runnable release = started.remove(watcher);
    if (release != null) {
      release.run();
    }
    if (started.isEmpty() && rounds != null) {
      rounds.cancel(false);
      rounds = null;
    }
  }

  private Runnable reserve(Actor actor) {
    if (timer.isShutdown()) {
      throw new RefusedException(STOPPING);
    }
    long own =
        started.keySet().stream()
            .map(QueryWatcher::actor)
            .filter(other -> other.tenant().equals(actor.tenant()) && other.id().equals(actor.id()))
            .count();
    if (own >= MAX_PER_ACTOR) {
      throw ErrorCode.OVERLOADED.refusal(
          "An actor may have " + MAX_PER_ACTOR + " live queries on a node.");
    }
    return slots.acquire(actor.tenant(), 1, Duration.ZERO);
  }

  private void runRound() {
    LogTail.State head = tail.state();
    if (latest == null || !head.equals(seen)) {
      latest = queries.changeMark();
      seen = head;
    }
    ChangeMark mark = latest;
    Instant now = clock.instant();
    round++;
    for (QueryWatcher watcher : started.keySet()) {
      if (watcher.claimIfDue(round, mark, now)) {
        runs.submit(watcher.actor().tenant(), () -> watcher.run(mark));
      }
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      timer.shutdown();
    }
    started.keySet().forEach(watcher -> watcher.end(STOPPING));
    Threads.drain(timer);
    runs.close();
  }
}

package dev.docket.internal.projection.query;

import static java.util.Objects.requireNonNull;

import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.support.Faults;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.internal.tenancy.TenantScope;
import dev.docket.query.QueryRecord;
import dev.docket.query.RunQuery;
import dev.docket.query.WatchQuery;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One live query. When something that it reads may have changed, it is run again as its caller, and
 * the listener hears only of an answer that differs. A change to hidden rows therefore shows
 * nothing. Between runs it holds a digest of the answer, and no rows.
 */
final class QueryWatcher implements WatchQuery.Subscription {
  /** A query is given a period of at least this many times what its last run took. */
  private static final int PERIOD_PER_RUN = 4;

  private static final long MAX_PERIOD_ROUNDS = 128;

  /** How often a query is held against the clock, and an unavailable store retried. */
  private static final long SLOW_PERIOD_ROUNDS = 8;

  private final QueryWatcherRegistry registry;
  private final QueryService queries;
  private final RunQuery query;
  private volatile WatchQuery.@Nullable Listener listener;
  private volatile boolean closed;

  /** Set while a run is queued, under way or being delivered. It guards the fields below. */
  private volatile boolean busy;

  private ChangeMark checkedAt;
  private CheckedQuery checked;
  private String digest;

  /**
   * It is looked at in the rounds whose numbers are multiples of this, whether or not it ran in
   * between. A run that a hidden change caused thus does not put off the next answer.
   */
  private long periodRounds = 1;

  /** The mark must have been taken before the answer was read. */
  QueryWatcher(
      QueryWatcherRegistry registry,
      QueryService queries,
      RunQuery query,
      ChangeMark mark,
      QueryService.SourcedAnswer first) {
    this.registry = registry;
    this.queries = queries;
    this.query = query;
    checkedAt = mark;
    checked = first.query();
    digest = digest(first.answer());
  }

  Actor actor() {
    return query.actor();
  }

  @Override
  public synchronized void start(WatchQuery.Listener given) {
    if (listener != null) {
      throw new IllegalStateException("The subscription has been started already");
    }
    if (!closed) {
      registry.add(this);
      listener = given;
    }
  }

  /** Whether it must run in this round. If so, it is not due again until {@link #run} is done. */
  boolean claimIfDue(long round, ChangeMark latest, Instant now) {
    if (busy || listener == null || round % periodRounds != 0) {
      return false;
    }
    boolean due =
        !latest.isUnchanged(checked.sources(), checkedAt)
            || (round % SLOW_PERIOD_ROUNDS == 0 && !checked.isSameAt(now));
    busy = due;
    return due;
  }

  /** The mark is that of the round which claimed it. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback handles both outcomes.
  void run(ChangeMark mark) {
    try {
      refresh(mark)
          .whenComplete(
              (delivered, failure) -> {
                if (failure != null) {
                  close();
                }
                busy = false;
              });
    } catch (RuntimeException | Error failure) {
      Problem problem = Faults.problem(failure);
      if (problem.retryable() && !TenantNotHeld.is(failure)) {
        periodRounds = SLOW_PERIOD_ROUNDS;
        busy = false;
      } else {
        end(problem);
      }
    }
  }

  private CompletableFuture<?> refresh(ChangeMark mark) {
    if (closed) {
      return CompletableFuture.completedFuture(null);
    }
    long startedNanos = System.nanoTime();
    QueryService.SourcedAnswer found =
        TenantScope.during(actor().tenant(), () -> queries.runWithSources(query));
    String latest = digest(found.answer());
    periodRounds = periodAfter(System.nanoTime() - startedNanos);
    CompletableFuture<?> delivery =
        closed || latest.equals(digest)
            ? CompletableFuture.completedFuture(null)
            : requireNonNull(listener).onAnswer(found.answer());
    checkedAt = mark; // Not before, since the listener may refuse the answer for now.
    checked = found.query();
    digest = latest;
    return delivery;
  }

  /** A power of two, so that equal queries run in the same round and share the cache's answer. */
  static long periodAfter(long runNanos) {
    long rounds = PERIOD_PER_RUN * runNanos / QueryWatcherRegistry.ROUND.toNanos();
    return Math.min(MAX_PERIOD_ROUNDS, Math.max(1, 2 * Long.highestOneBit(rounds)));
  }

  /** Leaves out the position and the advice, which hidden rows can change. */
  private static String digest(QueryRecord answer) {
    return Sha256.hex(
        Json.bytes(
            List.of(
                answer.revision(), answer.fields(), answer.rows(), answer.total(), answer.page())));
  }

  void end(Problem problem) {
    if (closeOnce()) {
      Faults.reporting(
              "A live query's listener failed", () -> requireNonNull(listener).onEnd(problem))
          .run();
    }
  }

  @Override
  public void close() {
    closeOnce();
  }

  private synchronized boolean closeOnce() {
    boolean wasOpen = !closed;
    closed = true;
    registry.remove(this);
    return wasOpen;
  }
}

package dev.docket.internal.store.erasure;

import dev.docket.action.ActionRecord;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.action.execution.ActionExecutor;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.ErasedEffects;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.projection.audit.CurrentIndex;
import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.audit.RecordMentions;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.store.EmbeddedH2;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.internal.tenancy.TenantScope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finishes erasures, one at a time: those that a caller waits for, and any that a timer began or
 * another process left. While the program has subjects it keeps the record index current, so that
 * an erasure need not read the log's backlog first.
 */
public final class Eraser implements ActionExecutor.Erasures, AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
  private static final Duration FAULT_BACKOFF = Duration.ofSeconds(10);
  private static final Duration MOVE_PAUSE = Duration.ofMillis(200);
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(20);

  /** How long an answer waits. The erasure goes on after that. */
  private static final Duration WAIT_LIMIT = Duration.ofMinutes(1);

  private final ReadStore store;
  private final ProgramCache programs;
  private final AsyncReadModelRunner asyncModels;
  private final RecordIndex index;
  private final ErasureWriter writer;
  private final Function<String, Eraser> holders;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, Threads.named("docket-eraser"));

  /** The log's state when nothing was last found to do. */
  private LogTail.@Nullable State seen;

  /** {@code holders} gives the eraser of the log that holds a tenant. */
  public Eraser(
      ReadStore store,
      ProgramCache programs,
      AsyncReadModelRunner asyncModels,
      RecordIndex index,
      ErasureWriter writer,
      Function<String, Eraser> holders) {
    this.holders = holders;
    this.store = store;
    this.programs = programs;
    this.asyncModels = asyncModels;
    this.index = index;
    this.writer = writer;
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(
        false); // Callers' tasks have no delay.
  }

  /** Looks for unfinished erasures from now on, whenever {@code program} has subjects. */
  public void start(Supplier<@Nullable Program> program) {
    schedule(program, POLL_INTERVAL);
  }

  @Override
  public CompletableFuture<StoredRecord> finish(String tenant, String recordId) {
    var answer = new CompletableFuture<StoredRecord>();
    finishLater(tenant, recordId, answer, Duration.ZERO);
    return answer
        .orTimeout(WAIT_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .exceptionallyCompose(
            failure -> CompletableFuture.failedFuture(unfinished(recordId, failure)));
  }

  /** While the tenant moves, it tries again and again, in whichever log holds the tenant then. */
  private void finishLater(
      String tenant, String recordId, CompletableFuture<StoredRecord> answer, Duration delay) {
    Runnable attempt =
        () -> {
          try {
            finishHere(tenant, recordId).ifPresent(answer::complete);
            if (!answer.isDone()) {
              holders.apply(tenant).finishLater(tenant, recordId, answer, MOVE_PAUSE);
            }
          } catch (RuntimeException | Error failure) {
            answer.completeExceptionally(failure);
          }
        };
    try {
      var unused = thread.schedule(attempt, delay.toMillis(), TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException stopped) {
      answer.completeExceptionally(stopped);
    }
  }

  /** Empty if the tenant is moving, or has left this log. */
  private Optional<StoredRecord> finishHere(String tenant, String recordId) {
    Function<LogReader, StoredRecord> record =
        log -> StoredRecord.read(log, tenant, recordId).orElseThrow();
    try {
      return read(tenant, log -> places(log, tenant, record.apply(log))).stream()
              .allMatch(this::finish)
          ? Optional.of(read(tenant, record))
          : Optional.empty();
    } catch (RuntimeException failure) {
      if (TenantNotHeld.is(failure)) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  private <T> T read(String tenant, Function<LogReader, T> reader) {
    return TenantScope.during(
        tenant, () -> store.read(snapshot -> reader.apply(snapshot.log().of(tenant))));
  }

  @Override
  public ActionRecord withCancelledEffects(ActionRecord answer, StoredRecord record, Actor viewer) {
    return holders
        .apply(viewer.tenant())
        .read(viewer.tenant(), log -> ErasedEffects.by(log, record))
        .addTo(answer, viewer);
  }

  /** Takes up every erasure that has begun, and says whether all are then complete. */
  public CompletableFuture<Boolean> finishAll() {
    return store.read(snapshot -> snapshot.program().blueprint().hasSubjects())
        ? submit(this::finishUnfinished)
        : CompletableFuture.completedFuture(true);
  }

  private static List<Long> places(LogReader log, String tenant, StoredRecord record) {
    return record.erasures(log).stream().map(position -> log.placeOf(tenant, position)).toList();
  }

  private <T> CompletableFuture<T> submit(Supplier<T> work) {
    return CompletableFuture.completedFuture(work).thenApplyAsync(Supplier::get, thread);
  }

  private synchronized void schedule(Supplier<@Nullable Program> program, Duration delay) {
    if (!thread.isShutdown()) {
      var unused = thread.schedule(() -> poll(program), delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void poll(Supplier<@Nullable Program> program) {
    boolean failed = true;
    try {
      LogTail.State now = store.tail().state();
      Program current = program.get();
      if (current != null && current.blueprint().hasSubjects() && !now.equals(seen)) {
        seen = finishUnfinished() ? now : null;
        failed = seen == null;
      } else {
        failed = false;
      }
    } catch (RuntimeException failure) {
      report(failure);
    } finally {
      schedule(program, failed ? FAULT_BACKOFF : POLL_INTERVAL);
    }
  }

  /** Returns whether all succeeded. One that fails does not hold up the others. */
  private boolean finishUnfinished() {
    boolean all = true;
    for (long position :
        readIndex(
            (snapshot, version) ->
                new RecordMentions(snapshot.sql(), version).unfinishedErasures())) {
      try {
        finish(position);
      } catch (RuntimeException failure) {
        report(failure);
        all = false;
      }
    }
    return all;
  }

  /** Returns false if the erasure has to wait for its tenant's move to end. */
  private boolean finish(long position) {
    if (store.read(snapshot -> ErasureRun.isComplete(snapshot.log(), position))) {
      return true;
    }
    return !store.read(snapshot -> isMoving(snapshot.log(), position))
        && store.runExclusiveJob(
            LOCK_TIMEOUT,
            job -> {
              if (isMoving(job.log(), position)) {
                return false;
              }
              if (!ErasureRun.isComplete(job.log(), position)) {
                requireRunning();
                EmbeddedH2.INSTANCE.requestRewrite(job.sql());
                var run = new ErasureRun(job, programs, writer, position);
                run.redact(
                    InstanceReadModel.caughtUp(store), this::currentIndex, this::requireRunning);
                run.complete(asyncModels);
              }
              return true;
            });
  }

  /** A move begins under the rebuild lock, and copies entries that must not change meanwhile. */
  private static boolean isMoving(LogReader log, long position) {
    String moving = MoveStatus.in(log).movingTenant();
    return !moving.isEmpty() && log.at(position).orElseThrow().tenant().equals(moving);
  }

  private CurrentIndex currentIndex() {
    return CurrentIndex.of(store, asyncModels, index, (reached, head) -> requireRunning());
  }

  private <T> T readIndex(BiFunction<ReadSnapshot, ReadModelVersion, T> reader) {
    long position = store.read(ReadSnapshot::position);
    asyncModels.keepUp(index, (reached, head) -> requireRunning());
    return asyncModels.read(index, position, reader);
  }

  private void requireRunning() {
    if (thread.isShutdown()) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal("This node is stopping.");
    }
  }

  /** It is no fault that a rebuild, or another node's work on the erasure, holds the lock. */
  private void report(RuntimeException failure) {
    boolean isLockHeld =
        failure instanceof RefusedException refused && refused.problem().is(ErrorCode.OVERLOADED);
    if (!isLockHeld && !thread.isShutdown()) {
      Faults.report("Erasures will be taken up again", failure);
    }
  }

  private static RefusedException unfinished(String recordId, Throwable failure) {
    Throwable cause = Faults.unwrap(failure);
    String why =
        cause instanceof TimeoutException || cause instanceof RejectedExecutionException
            ? ""
            : " " + Faults.problem(cause).message();
    return new RefusedException(
        ErrorCode.STORE_UNAVAILABLE
            .problem(
                "The erase has committed, and its erasure is not complete yet. Docket keeps at it. Send the request again with the same idempotency key to wait for it."
                    + why)
            .withDetail("recordId", recordId));
  }

  @Override
  public void close() {
    synchronized (this) {
      thread.shutdown();
    }
    Threads.drain(thread);
  }
}

package dev.docket.internal.projection.engine;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.ErasureEvent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;

/**
 * Catches asynchronous read models up on demand, so that no read of one is stale. A read that finds
 * its model behind catches it up on a job connection, while other reads wait and hold no
 * connection. None of them holds a {@link QueryPermit} meanwhile.
 */
public final class AsyncReadModelRunner {
  private static final int MAX_WAITING = 64;

  /** How long a read waits while another catches its model up. */
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  private static final Duration REBUILD_LOCK_TIMEOUT = Duration.ofHours(1);

  /** Only a deployment or a rebuild in the meantime calls for another round. */
  private static final int MAX_ROUNDS = 5;

  private final ReadStore store;
  private final ProgramCache programs;
  private final Map<AsyncReadModel, ReentrantLock> locks = new LinkedHashMap<>();

  public AsyncReadModelRunner(ReadStore store, ProgramCache programs, List<AsyncReadModel> models) {
    this.store = store;
    this.programs = programs;
    models.forEach(model -> locks.put(model, new ReentrantLock(true)));
  }

  public List<AsyncReadModel> models() {
    return List.copyOf(locks.keySet());
  }

  /** Runs a reader on tables that hold at least the log as it is now. */
  public <T> T read(AsyncReadModel model, BiFunction<ReadSnapshot, ReadModelVersion, T> reader) {
    var first = new AtomicLong(Long.MAX_VALUE);
    return read(model, snapshot -> first.accumulateAndGet(snapshot.position(), Math::min), reader);
  }

  /** Runs a reader on tables that hold at least the log up to a snapshot's position. */
  public <T> T read(
      AsyncReadModel model, long position, BiFunction<ReadSnapshot, ReadModelVersion, T> reader) {
    return read(model, snapshot -> position, reader);
  }

  private <T> T read(
      AsyncReadModel model,
      ToLongFunction<ReadSnapshot> position,
      BiFunction<ReadSnapshot, ReadModelVersion, T> reader) {
    boolean failed = false;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      boolean queryFailed = false;
      try {
        Optional<T> answer =
            store.read(
                snapshot ->
                    currentVersion(snapshot, model, position.applyAsLong(snapshot))
                        .map(version -> reader.apply(snapshot, version)));
        if (answer.isPresent()) {
          return answer.get();
        }
      } catch (DataAccessException failure) {
        if (failed) {
          throw failure;
        }
        failed = queryFailed = true; // A table may have been dropped, and catching up recreates it.
      }
      boolean force = queryFailed;
      QueryPermit.releaseDuring(
          () ->
              withLock(
                  model,
                  LOCK_TIMEOUT,
                  () ->
                      store
                          .read(
                              snapshot ->
                                  force
                                          || currentVersion(
                                                  snapshot, model, position.applyAsLong(snapshot))
                                              .isEmpty()
                                      ? OptionalLong.of(snapshot.position())
                                      : OptionalLong.empty())
                          .ifPresent(head -> catchUp(model, head, false, ProgressListener.NONE))));
    }
    throw ErrorCode.OVERLOADED.refusal(
        "The " + model.name() + " tables are being refilled. Try again.");
  }

  /**
   * Rebuilds a model from the start of the log. Reads of it wait until it has caught up. It takes
   * the rebuild lock, or it could store what it had read of an event just before its redaction.
   */
  public void rebuild(AsyncReadModel model, ProgressListener progress) {
    store.runExclusiveJob(
        REBUILD_LOCK_TIMEOUT,
        job -> {
          withLock(
              model,
              REBUILD_LOCK_TIMEOUT,
              () -> catchUp(model, store.read(ReadSnapshot::position), true, progress));
          return true;
        });
  }

  /** Catches a model up for background work, whose listener may stop it. */
  public void keepUp(AsyncReadModel model, ProgressListener progress) {
    withLock(
        model,
        LOCK_TIMEOUT,
        () -> catchUp(model, store.read(ReadSnapshot::position), false, progress));
  }

  /** Has every model that takes an erasure's steps apply them now, without catching up. */
  public void applyErasure(JobConnection connection, List<Long> steps) {
    for (AsyncReadModel model : models()) {
      if (model.events().contains(ErasureEvent.Step.class)) {
        withLock(
            model,
            LOCK_TIMEOUT,
            () -> new AsyncCatchUp(connection, model, programs).applyAhead(steps));
      }
    }
  }

  /**
   * Waits for the step that any node is taking, and leaves each model at most one version, of
   * today's shape. Later steps see whatever the log held at this call.
   */
  public void settle(JobConnection connection) {
    for (AsyncReadModel model : models()) {
      withLock(
          model,
          LOCK_TIMEOUT,
          () -> new AsyncCatchUp(connection, model, programs).applyAhead(List.of()));
    }
  }

  /** How far a version of a model holds the log now. Empty if it has been replaced. */
  public static Optional<Long> position(DSLContext sql, ReadModelVersion version) {
    return ProjectorPosition.read(sql, version.family())
        .filter(stored -> stored.version().equals(version))
        .map(ProjectorPosition::position);
  }

  private static Optional<ReadModelVersion> currentVersion(
      ReadSnapshot snapshot, AsyncReadModel model, long position) {
    return ProjectorPosition.read(snapshot.sql(), model.name())
        .filter(stored -> stored.position() >= position && stored.position() <= snapshot.position())
        .filter(stored -> stored.shape().equals(model.shape(snapshot.log(), snapshot.program())))
        .map(ProjectorPosition::version);
  }

  /** The target is the head of the log, so that this also serves the reads that are waiting. */
  private void catchUp(
      AsyncReadModel model, long target, boolean fromStart, ProgressListener progress) {
    store.runRecurringJob(
        connection -> {
          new AsyncCatchUp(connection, model, programs).run(target, fromStart, progress);
          return target;
        });
  }

  /**
   * H2 ends a transaction at any DDL, and its row locks with it, so threads also need this lock.
   */
  private void withLock(AsyncReadModel model, Duration timeout, Runnable work) {
    ReentrantLock lock = requireNonNull(locks.get(model), model.name());
    if (lock.getQueueLength() >= MAX_WAITING || !tryLock(lock, timeout)) {
      throw ErrorCode.OVERLOADED.refusal(
          "The " + model.name() + " tables are catching up with the log. Try again.");
    }
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  private static boolean tryLock(ReentrantLock lock, Duration timeout) {
    try {
      return lock.tryLock(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}

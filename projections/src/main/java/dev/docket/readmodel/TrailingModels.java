package dev.docket.readmodel;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import org.jooq.exception.DataAccessException;

/**
 * Catches asynchronous read models up on demand, so that no read of one is stale. A read that finds
 * its model behind catches it up on a job connection, while other reads wait and hold no
 * connection. None of them holds a {@link QuerySlot} meanwhile.
 */
public final class TrailingModels {
  private static final int MAX_WAITING = 64;

  /** How long a read waits while another catches its model up. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration REBUILD_PATIENCE = Duration.ofHours(1);

  /** Only a deployment or a rebuild in the meantime calls for another round. */
  private static final int MAX_ROUNDS = 5;

  private final Store store;
  private final Programs programs;
  private final Map<TrailingModel, ReentrantLock> turns = new LinkedHashMap<>();

  public TrailingModels(Store store, Programs programs, List<TrailingModel> models) {
    this.store = store;
    this.programs = programs;
    models.forEach(model -> turns.put(model, new ReentrantLock(true)));
  }

  public List<TrailingModel> models() {
    return List.copyOf(turns.keySet());
  }

  /** Runs a reader on tables that hold at least the log up to a snapshot's position. */
  public <T> T read(TrailingModel model, long position, BiFunction<Snapshot, Edition, T> reader) {
    boolean failed = false;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      boolean doubted = false;
      try {
        Optional<T> answer =
            store.read(
                snapshot ->
                    ready(snapshot, model, position)
                        .map(edition -> reader.apply(snapshot, edition)));
        if (answer.isPresent()) {
          return answer.get();
        }
      } catch (DataAccessException failure) {
        if (failed) {
          throw failure;
        }
        failed = doubted = true; // A table may have been dropped, and catching up recreates it.
      }
      boolean regardless = doubted;
      QuerySlot.releaseDuring(
          () ->
              inTurn(
                  model,
                  PATIENCE,
                  () -> {
                    if (regardless
                        || store.read(snapshot -> ready(snapshot, model, position)).isEmpty()) {
                      catchUp(model, false, Progress.NONE);
                    }
                  }));
    }
    throw ErrorCode.OVERLOADED.refusal(
        "The " + model.name() + " tables are being refilled. Try again.");
  }

  /** Rebuilds a model from the start of the log. Reads of it wait until it has caught up. */
  public void rebuild(TrailingModel model, Progress progress) {
    inTurn(model, REBUILD_PATIENCE, () -> catchUp(model, true, progress));
  }

  private static Optional<Edition> ready(Snapshot snapshot, TrailingModel model, long position) {
    return Bookmark.read(snapshot.sql(), model.name())
        .filter(mark -> mark.position() >= position && mark.position() <= snapshot.position())
        .filter(mark -> mark.shape().equals(model.shape(snapshot.log(), snapshot.program())))
        .map(Bookmark::edition);
  }

  /** Catches up to the head of the log, which also serves the reads that are waiting. */
  private void catchUp(TrailingModel model, boolean afresh, Progress progress) {
    long target = store.read(Snapshot::position);
    store.work(
        workshop -> {
          new CatchUp(workshop, model, programs).run(target, afresh, progress);
          return target;
        });
  }

  /**
   * H2 ends a transaction at any DDL, and its row locks with it, so threads also need this lock.
   */
  private void inTurn(TrailingModel model, Duration patience, Runnable work) {
    ReentrantLock turn = requireNonNull(turns.get(model), model.name());
    if (turn.getQueueLength() >= MAX_WAITING || !tryLock(turn, patience)) {
      throw ErrorCode.OVERLOADED.refusal(
          "The " + model.name() + " tables are catching up with the log. Try again.");
    }
    try {
      work.run();
    } finally {
      turn.unlock();
    }
  }

  private static boolean tryLock(ReentrantLock turn, Duration patience) {
    try {
      return turn.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}

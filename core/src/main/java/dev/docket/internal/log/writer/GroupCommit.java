package dev.docket.internal.log.writer;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.log.writer.BatchStore.CommitUnknownException;
import dev.docket.internal.log.writer.BatchStore.SpeculationFailedException;
import dev.docket.internal.log.writer.Committer.SubmittedBatch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.axonframework.messaging.ResultMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writer's loop. It decides all waiting commands as one batch, and decides the next batch while
 * that one commits. It never delays a batch when the store is free.
 *
 * <p>A speculative batch depends on the previous one. If that fails, both are given up, and all
 * their commands run again in order.
 *
 * <p>Commands that a batch has no time for go back to the queue, so each batch begins with the
 * tenant that has had the least of the writer's time. That tenant waits only for the decision under
 * way.
 */
final class GroupCommit {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);

  /**
   * A batch smaller than this is not ended early, because the extra commit would cost more than the
   * overlap gains.
   */
  private static final int MIN_SPLIT_SIZE = 8;

  /**
   * A decision that takes this long counts as costly, and a batch that has taken this long ends if
   * another tenant is waiting.
   */
  private static final long TIME_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final long SPIN_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private static final long MEMORY_PAUSE_MS = 100;

  private final BatchStore store;
  private final FairQueue<PendingCommand> queue;
  private final Consumer<List<PendingCommand>> preparer;
  private final Function<PendingCommand, ResultMessage<?>> handler;
  private final Committer committer;

  /** Commands that have been taken from the queue and are in no batch. */
  private final Deque<PendingCommand> unbatched = new ArrayDeque<>();

  /**
   * How many of the first unbatched commands come from a failed batch, and so run one to a batch.
   */
  private int singleRetries;

  private volatile @Nullable Batch open;

  /** The batch before the open one, until the writer has seen how its commit ended. */
  private volatile @Nullable SubmittedBatch previous;

  GroupCommit(
      BatchStore store,
      FairQueue<PendingCommand> queue,
      Consumer<List<PendingCommand>> preparer,
      Function<PendingCommand, ResultMessage<?>> handler,
      IntConsumer committed) {
    this.store = store;
    this.queue = queue;
    this.preparer = preparer;
    this.handler = handler;
    this.committer = new Committer(queue, this::wakeIfNeeded, committed);
  }

  /** The age of the oldest batch that is neither durable nor refused. Zero if there is none. */
  Duration busyFor() {
    SubmittedBatch last = previous;
    Batch oldest = last == null || last.durable().getNow(false) ? open : last.batch();
    return oldest == null ? Duration.ZERO : oldest.age();
  }

  Duration spentCommitting() {
    return committer.spent();
  }

  /**
   * Runs until the queue is closed and every command has been answered. It survives running out of
   * memory. After any other fatal failure it closes the queue and refuses the remaining commands.
   */
  void run() throws InterruptedException {
    try {
      committer.start();
      Throwable failure = null;
      do {
        try {
          if (failure != null) {
            restart(failure);
          }
          writeAll();
          failure = committer.failure();
        } catch (OutOfMemoryError exhausted) {
          failure = exhausted;
          Thread.sleep(MEMORY_PAUSE_MS);
        }
      } while (failure != null);
    } catch (InterruptedException | RuntimeException | Error fatal) {
      queue.close();
      committer.awaitIdle();
      var unused = queue.take(Integer.MAX_VALUE, () -> true);
      refuseTaken(new StoreUnavailableException("The writer has stopped", fatal));
      throw fatal;
    } finally {
      committer.close();
    }
  }

  private void writeAll() throws InterruptedException {
    while (awaitCommands() && committer.failure() == null) {
      if (canSpeculate()) {
        write(true);
      } else if (previous == null) {
        write(false);
      } else {
        finishPrevious();
      }
    }
  }

  /**
   * Recovers from a failure that left the state of the taken commands unknown, by refusing them all
   * as in doubt.
   */
  private void restart(Throwable cause) throws InterruptedException {
    committer.awaitIdle();
    unbatched.clear();
    singleRetries = 0;
    previous = null;
    refuseTaken(
        new StoreUnavailableException(
            "The writer was cut short", store.abandon(new CommitUnknownException(cause))));
    committer.forgetFailure();
  }

  private void refuseTaken(StoreUnavailableException cause) {
    var left = new Batch(false);
    left.commands().addAll(queue.taken());
    committer.refuse(left, cause);
  }

  /**
   * Waits for commands, and returns false if the loop must end. If they cannot run until the
   * previous commit ends, commands that arrive meanwhile join them.
   */
  private boolean awaitCommands() throws InterruptedException {
    while (unbatched.isEmpty()) {
      unbatched.addAll(take(Batch.MAX_SIZE, this::lastHasFailed));
      if (unbatched.isEmpty() && previous == null) {
        return false;
      }
      if (previous != null && (unbatched.isEmpty() || !canSpeculate())) {
        finishPrevious();
        requeue();
        unbatched.addAll(queue.take(Batch.MAX_SIZE - unbatched.size(), () -> true));
      }
      if (committer.failure() != null) {
        return false;
      }
    }
    return true;
  }

  private List<PendingCommand> take(int limit, BooleanSupplier enough) throws InterruptedException {
    spinUntil(() -> queue.size() > 0 || enough.getAsBoolean());
    return queue.take(limit, enough);
  }

  /**
   * Waits a moment without sleeping, while large batches commit quickly. A writer that sleeps twice
   * in each of those is often woken on the core that the commit is using, and they then take turns.
   */
  @SuppressWarnings("ThreadPriorityCheck") // It gives way to any thread that has work.
  private void spinUntil(BooleanSupplier done) {
    SubmittedBatch last = previous;
    if (last != null && last.size() >= MIN_SPLIT_SIZE && committer.recentNanos() < SPIN_NANOS) {
      long start = System.nanoTime();
      while (!done.getAsBoolean() && System.nanoTime() - start < SPIN_NANOS) {
        Thread.yield();
      }
    }
  }

  private boolean canSpeculate() {
    return singleRetries == 0 && allMaySpeculate() && store.maySpeculate();
  }

  private void wakeIfNeeded() {
    if (open != null || lastHasFailed()) {
      queue.wake();
    }
  }

  private boolean allMaySpeculate() {
    return unbatched.stream().allMatch(PendingCommand::maySpeculate);
  }

  private void write(boolean speculative) throws InterruptedException {
    var batch = new Batch(singleRetries > 0);
    singleRetries = Math.max(0, singleRetries - 1);
    open = batch;
    try {
      var next = new SubmittedBatch(batch, decide(batch, speculative));
      committer.send(next, previous);
      if (awaitPreviousDurable(batch)) {
        previous = next;
      }
    } catch (RuntimeException failure) {
      if (awaitPreviousDurable(batch)) {
        recover(batch, failure);
      }
    } finally {
      open = null;
    }
  }

  private BatchStore.Commit decide(Batch batch, boolean speculative) throws InterruptedException {
    try {
      List<PendingCommand> taken = takeInto(batch);
      if (speculative) {
        store.beginSpeculatively(this::previousSucceeds);
      } else {
        store.begin();
      }
      while (!taken.isEmpty()) {
        preparer.accept(taken);
        boolean ended = false;
        while (!ended && !batch.unhandled().isEmpty()) {
          PendingCommand next = batch.unhandled().get(0);
          ended =
              batch.handled() > 0
                  && (endsBefore(next, batch) || (speculative && holdsHalfOfBacklog(batch)));
          if (!ended) {
            long nanos = batch.runNext(handler);
            queue.charge(next, next.isCharged() ? nanos : 0);
          }
        }
        putBack(batch.unhandled());
        taken = speculative && awaitMore(batch) ? takeInto(batch) : List.of();
      }
      requeue();
      return store.seal();
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // Running these commands again would only exhaust it again.
      throw new CommitUnknownException(exhausted);
    }
  }

  /**
   * Whether the batch should end before its next command. No tenant's answer should wait for
   * another tenant's later, costly decision. A batch that is merely long continues while the store
   * is busy, since it could not be committed yet.
   */
  private boolean endsBefore(PendingCommand next, Batch batch) {
    return isFull(batch)
        || (batch.holdsOtherThan(next.tenant()) && queue.expectedNanos(next) > TIME_SLICE_NANOS)
        || (batch.decidingNanos() > TIME_SLICE_NANOS
            && (committing() == 0 || queue.expectedNanos(next) > TIME_SLICE_NANOS)
            && queue.holdsOtherThan(next.tenant()));
  }

  private boolean isFull(Batch batch) {
    return batch.isOverdue() || store.bytes() >= Batch.MAX_BYTES;
  }

  /**
   * Whether the store is idle and the batch has run at least half of all waiting commands. Two
   * batches of equal size keep both the writer and the store busy, which a large and a small one do
   * not.
   */
  private boolean holdsHalfOfBacklog(Batch batch) {
    return committing() == 0
        && batch.handled() >= MIN_SPLIT_SIZE
        && batch.handled() >= batch.unhandled().size() + unbatched.size() + queue.size();
  }

  /**
   * Waits for more commands while the store is busy, and says whether they may join the batch. A
   * batch nearly as large as the previous one does not wait, so that it is ready when that commit
   * ends.
   */
  private boolean awaitMore(Batch batch) throws InterruptedException {
    if (committing() == 0
        || !unbatched.isEmpty()
        || batch.remainingCapacity() == 0
        || isFull(batch)) {
      return false;
    }
    unbatched.addAll(
        take(batch.remainingCapacity(), () -> 4 * batch.handled() >= 3 * committing()));
    return allMaySpeculate();
  }

  /** How many commands the store is committing. */
  private int committing() {
    SubmittedBatch last = previous;
    return last == null || last.durable().isDone() ? 0 : last.size();
  }

  private boolean lastHasFailed() {
    SubmittedBatch last = previous;
    return committer.failure() != null || (last != null && last.hasFailed());
  }

  private List<PendingCommand> takeInto(Batch batch) {
    List<PendingCommand> taken = new ArrayList<>();
    while (!unbatched.isEmpty() && taken.size() < batch.remainingCapacity()) {
      taken.add(unbatched.remove());
    }
    batch.commands().addAll(taken);
    return taken;
  }

  /** Moves commands out of their batch, to be the next that run. */
  private void putBack(List<PendingCommand> commands) {
    for (int i = commands.size() - 1; i >= 0; i--) {
      unbatched.addFirst(commands.get(i));
    }
    commands.clear();
  }

  /** Returns the unbatched commands to the queue to be ordered again, unless they are retries. */
  private void requeue() {
    while (singleRetries == 0 && !unbatched.isEmpty()) {
      queue.putBack(unbatched.removeLast());
    }
  }

  /**
   * Waits for the previous commit. If that did not succeed, this batch's commands are put back and
   * the result is false.
   */
  private boolean awaitPreviousDurable(Batch batch) {
    boolean durable = previousSucceeds();
    if (!durable) {
      putBack(batch.commands());
    }
    finishPrevious();
    return durable;
  }

  /** Waits for the previous commit, unless the writer has already seen how it ended. */
  private boolean previousSucceeds() {
    SubmittedBatch last = previous;
    if (last == null) {
      return true;
    }
    spinUntil(last.durable()::isDone);
    return last.durable().join();
  }

  /**
   * Waits for the previous commit. If it failed, finds out whether it is durable, and answers or
   * retries its commands.
   */
  private void finishPrevious() {
    SubmittedBatch last = previous;
    // If the attempt itself threw, nothing can be resolved, and the loop starts afresh.
    if (last != null && !last.durable().join() && committer.failure() == null) {
      try {
        last.commit().resolve();
        committer.answerLater(last);
      } catch (RuntimeException failure) {
        recover(last.batch(), failure);
      }
    }
    previous = null;
  }

  private void recover(Batch batch, RuntimeException cause) {
    RuntimeException failure = store.abandon(cause);
    if (failure instanceof SpeculationFailedException) {
      putBack(batch.commands());
    } else if (failure instanceof CommitUnknownException
        || (batch.isRetry() && failure instanceof StoreUnavailableException)) {
      for (; singleRetries > 0; singleRetries--) {
        batch.commands().add(unbatched.remove());
      }
      committer.refuse(
          batch, new StoreUnavailableException("The store is not taking writes", failure));
    } else if (batch.isRetry()) {
      committer.refuse(batch, failure);
    } else {
      singleRetries = batch.commands().size();
      if (!(failure instanceof StoreUnavailableException)) {
        LOG.warn(
            "A batch of {} was rolled back, and its commands run again singly: {}",
            singleRetries,
            failure.getClass().getName());
      }
      putBack(batch.commands());
    }
  }
}

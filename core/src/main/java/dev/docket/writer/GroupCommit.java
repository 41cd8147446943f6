package dev.docket.writer;

import dev.docket.error.StoreUnavailableException;
import dev.docket.writer.BatchStore.CommitUnknownException;
import dev.docket.writer.BatchStore.OvertakenException;
import dev.docket.writer.Committer.Sent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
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
  private static final int LEAST_HALF = 8;

  /**
   * A decision that takes this long counts as costly, and a batch that has taken this long ends if
   * another tenant is waiting.
   */
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final long MEMORY_PAUSE_MS = 100;

  private final BatchStore store;
  private final FairQueue<Waiting> queue;
  private final Consumer<List<Waiting>> preparer;
  private final Function<Waiting, ResultMessage<?>> handler;
  private final Committer committer;

  /** Commands that have been taken from the queue and are in no batch. */
  private final Deque<Waiting> inHand = new ArrayDeque<>();

  /**
   * How many of the first unbatched commands come from a failed batch, and so run one to a batch.
   */
  private int suspects;

  private volatile @Nullable Batch open;

  /** The batch before the open one, until the writer has seen how its commit ended. */
  private volatile @Nullable Sent sent;

  GroupCommit(
      BatchStore store,
      FairQueue<Waiting> queue,
      Consumer<List<Waiting>> preparer,
      Function<Waiting, ResultMessage<?>> handler,
      IntConsumer committed) {
    this.store = store;
    this.queue = queue;
    this.preparer = preparer;
    this.handler = handler;
    this.committer = new Committer(queue, this::wakeIfNeeded, committed);
  }

  /** The age of the oldest batch that is neither durable nor refused. Zero if there is none. */
  Duration busyFor() {
    Sent last = sent;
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
            startAfresh(failure);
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
      if (canRunAhead()) {
        write(true);
      } else if (sent == null) {
        write(false);
      } else {
        settle();
      }
    }
  }

  /**
   * Recovers from a failure that left the state of the taken commands unknown, by refusing them all
   * as in doubt.
   */
  private void startAfresh(Throwable cause) throws InterruptedException {
    committer.awaitIdle();
    inHand.clear();
    suspects = 0;
    sent = null;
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
    while (inHand.isEmpty()) {
      inHand.addAll(queue.take(Batch.MAX_SIZE, this::lastHasFailed));
      if (inHand.isEmpty() && sent == null) {
        return false;
      }
      if (sent != null && (inHand.isEmpty() || !canRunAhead())) {
        settle();
        requeue();
        inHand.addAll(queue.take(Batch.MAX_SIZE - inHand.size(), () -> true));
      }
      if (committer.failure() != null) {
        return false;
      }
    }
    return true;
  }

  private boolean canRunAhead() {
    return suspects == 0 && mayRunAhead() && store.mayRunAhead();
  }

  private void wakeIfNeeded() {
    if (open != null || lastHasFailed()) {
      queue.wake();
    }
  }

  private boolean mayRunAhead() {
    return inHand.stream().allMatch(Waiting::mayRunAhead);
  }

  private void write(boolean ahead) throws InterruptedException {
    var batch = new Batch(suspects > 0);
    suspects = Math.max(0, suspects - 1);
    open = batch;
    try {
      var next = new Sent(batch, decide(batch, ahead));
      committer.send(next, sent);
      if (standsOnFirmGround(batch)) {
        sent = next;
      }
    } catch (RuntimeException failure) {
      if (standsOnFirmGround(batch)) {
        recover(batch, failure);
      }
    } finally {
      open = null;
    }
  }

  private BatchStore.Commit decide(Batch batch, boolean ahead) throws InterruptedException {
    try {
      List<Waiting> taken = takeInto(batch);
      if (ahead) {
        store.beginAhead();
      } else {
        store.begin();
      }
      while (!taken.isEmpty()) {
        preparer.accept(taken);
        boolean ended = false;
        while (!ended && !batch.unhandled().isEmpty()) {
          Waiting next = batch.unhandled().get(0);
          ended = batch.handled() > 0 && (endsBefore(next, batch) || (ahead && hasItsHalf(batch)));
          if (!ended) {
            queue.charge(next, batch.runNext(handler));
          }
        }
        putBack(batch.unhandled());
        taken = ahead && awaitMore(batch) ? takeInto(batch) : List.of();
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
  private boolean endsBefore(Waiting next, Batch batch) {
    return isFull(batch)
        || (batch.holdsOtherThan(next.tenant()) && queue.expectedNanos(next) > TURN_NANOS)
        || (batch.decidingNanos() > TURN_NANOS
            && (committing() == 0 || queue.expectedNanos(next) > TURN_NANOS)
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
  private boolean hasItsHalf(Batch batch) {
    return committing() == 0
        && batch.handled() >= LEAST_HALF
        && batch.handled() >= batch.unhandled().size() + inHand.size() + queue.size();
  }

  /**
   * Waits for more commands while the store is busy, and says whether they may join the batch. A
   * batch nearly as large as the previous one does not wait, so that it is ready when that commit
   * ends.
   */
  private boolean awaitMore(Batch batch) throws InterruptedException {
    if (committing() == 0 || !inHand.isEmpty() || batch.room() == 0 || isFull(batch)) {
      return false;
    }
    inHand.addAll(queue.take(batch.room(), () -> 4 * batch.handled() >= 3 * committing()));
    return mayRunAhead();
  }

  /** How many commands the store is committing. */
  private int committing() {
    Sent last = sent;
    return last == null || last.durable().isDone() ? 0 : last.size();
  }

  private boolean lastHasFailed() {
    Sent last = sent;
    return committer.failure() != null || (last != null && last.hasFailed());
  }

  private List<Waiting> takeInto(Batch batch) {
    List<Waiting> taken = new ArrayList<>();
    while (!inHand.isEmpty() && taken.size() < batch.room()) {
      taken.add(inHand.remove());
    }
    batch.commands().addAll(taken);
    return taken;
  }

  /** Moves commands out of their batch, to be the next that run. */
  private void putBack(List<Waiting> commands) {
    for (int i = commands.size() - 1; i >= 0; i--) {
      inHand.addFirst(commands.get(i));
    }
    commands.clear();
  }

  /** Returns the unbatched commands to the queue to be ordered again, unless they are retries. */
  private void requeue() {
    while (suspects == 0 && !inHand.isEmpty()) {
      queue.putBack(inHand.removeLast());
    }
  }

  /**
   * Waits for the previous commit. If that did not succeed, this batch's commands are put back and
   * the result is false.
   */
  private boolean standsOnFirmGround(Batch batch) {
    Sent last = sent;
    boolean firm = last == null || last.durable().join();
    if (!firm) {
      putBack(batch.commands());
    }
    settle();
    return firm;
  }

  /**
   * Waits for the previous commit. If it failed, finds out whether it is durable, and answers or
   * retries its commands.
   */
  private void settle() {
    Sent last = sent;
    // If the attempt itself threw, nothing can be resolved, and the loop starts afresh.
    if (last != null && !last.durable().join() && committer.failure() == null) {
      try {
        last.commit().resolve();
        committer.answerLater(last);
      } catch (RuntimeException failure) {
        recover(last.batch(), failure);
      }
    }
    sent = null;
  }

  private void recover(Batch batch, RuntimeException cause) {
    RuntimeException failure = store.abandon(cause);
    if (failure instanceof OvertakenException) {
      putBack(batch.commands());
    } else if (failure instanceof CommitUnknownException
        || (batch.isRetry() && failure instanceof StoreUnavailableException)) {
      for (; suspects > 0; suspects--) {
        batch.commands().add(inHand.remove());
      }
      committer.refuse(
          batch, new StoreUnavailableException("The store is not taking writes", failure));
    } else if (batch.isRetry()) {
      committer.refuse(batch, failure);
    } else {
      suspects = batch.commands().size();
      if (!(failure instanceof StoreUnavailableException)) {
        LOG.warn(
            "A batch of {} was rolled back, and its commands run again singly: {}",
            suspects,
            failure.getClass().getName());
      }
      putBack(batch.commands());
    }
  }
}

package dev.docket.writer;

import dev.docket.error.StoreUnavailableException;
import dev.docket.writer.BatchStore.CommitUnknownException;
import dev.docket.writer.BatchStore.OvertakenException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.axonframework.messaging.ResultMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writer's loop. It decides whatever is waiting as one batch, and hands that to another thread
 * to commit and then answer. Meanwhile it decides the next batch, which goes on taking commands
 * until the store is free. It never holds a batch back from a store that is.
 *
 * <p>A batch decided ahead stands on the one before. If that fails, so does this, and all their
 * commands run again in their order.
 */
final class GroupCommit {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);

  /** Splitting fewer commands than this costs more in commits than the overlap gains. */
  private static final int LEAST_HALF = 8;

  private final BatchStore store;
  private final FairQueue<Waiting> queue;
  private final Consumer<List<Waiting>> preparer;
  private final Function<Waiting, ResultMessage<?>> handler;
  private final IntConsumer committed;

  /**
   * One commit runs here at a time. Its callbacks follow on its thread, where one that blocks or
   * sends another command cannot stop the writer.
   */
  private final ExecutorService commits =
      Executors.newCachedThreadPool(Threads.named("docket-commit"));

  /** Taken from the queue, and in no batch. */
  private final Deque<Waiting> inHand = new ArrayDeque<>();

  /** How many of those were in a batch that failed, and so run singly. */
  private int suspects;

  private volatile @Nullable Batch open;
  private volatile @Nullable Sent sent;

  /** A batch whose commit is under way, or has ended and not been looked at. */
  private record Sent(Batch batch, BatchStore.Commit commit, CompletableFuture<Boolean> durable) {}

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
    this.committed = committed;
  }

  /** The age of the oldest batch that is neither durable nor refused. Zero if there is none. */
  Duration busyFor() {
    Sent last = sent;
    Batch oldest = last == null || last.durable().getNow(false) ? open : last.batch();
    return oldest == null ? Duration.ZERO : oldest.age();
  }

  /** Returns once the queue is closed and every command has been answered. */
  void run() throws InterruptedException {
    try {
      while (awaitCommands()) {
        write();
      }
    } finally {
      Threads.drain(commits);
    }
  }

  private boolean awaitCommands() throws InterruptedException {
    while (inHand.isEmpty()) {
      inHand.addAll(queue.take(Batch.MAX_SIZE, () -> sent != null && !sent.durable().getNow(true)));
      if (inHand.isEmpty()) {
        if (sent == null) {
          return false;
        }
        settle();
      }
    }
    return true;
  }

  private void write() throws InterruptedException {
    boolean ahead = suspects == 0 && mayRunAhead() && store.mayRunAhead();
    if (!ahead && sent != null) {
      settle();
      return;
    }
    var batch = new Batch(suspects > 0);
    suspects = Math.max(0, suspects - 1);
    open = batch;
    try {
      BatchStore.Commit commit = decide(batch, ahead);
      if (standsOnFirmGround(batch)) {
        send(batch, commit);
      }
    } catch (RuntimeException failure) {
      if (standsOnFirmGround(batch)) {
        recover(batch, failure);
      }
    } finally {
      open = null;
    }
  }

  private boolean mayRunAhead() {
    return inHand.stream().allMatch(Waiting::mayRunAhead);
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
        batch.run(handler, () -> ahead && hasItsHalf(batch));
        putBack(batch.unhandled());
        taken = ahead && awaitMore(batch) ? takeInto(batch) : List.of();
      }
      return store.seal();
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // Running these commands again would only exhaust it again.
      throw new CommitUnknownException(exhausted);
    }
  }

  /**
   * Two batches of one size keep both the writer and the store busy. A large and a small do not.
   */
  private boolean hasItsHalf(Batch batch) {
    return !isCommitting()
        && batch.handled()
            >= Math.max(LEAST_HALF, batch.unhandled().size() + inHand.size() + queue.size());
  }

  /** Whether more commands came for a batch while the store was busy with the one before. */
  private boolean awaitMore(Batch batch) throws InterruptedException {
    if (!isCommitting() || !inHand.isEmpty() || batch.room() == 0 || batch.isOverdue()) {
      return false;
    }
    inHand.addAll(queue.take(batch.room(), () -> !isCommitting()));
    return mayRunAhead();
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

  private boolean isCommitting() {
    Sent last = sent;
    return last != null && !last.durable().isDone();
  }

  /** Waits for the batch before this one. If that is in doubt, this one is given up. */
  private boolean standsOnFirmGround(Batch batch) {
    boolean firm = sent == null || sent.durable().join();
    if (!firm) {
      putBack(batch.commands());
    }
    settle();
    return firm;
  }

  private void send(Batch batch, BatchStore.Commit commit) {
    var durable = new CompletableFuture<Boolean>();
    commits.execute(
        () -> {
          boolean done = commit.attempt();
          durable.complete(done);
          if (!done || open != null) {
            queue.wake();
          }
          if (done) {
            answer(batch);
          }
        });
    sent = new Sent(batch, commit, durable);
  }

  /** Waits for the last commit, and sees to its commands if it failed. */
  private void settle() {
    Sent last = sent;
    if (last != null && !last.durable().join()) {
      try {
        last.commit().resolve();
        commits.execute(() -> answer(last.batch()));
      } catch (RuntimeException failure) {
        recover(last.batch(), failure);
      }
    }
    sent = null;
  }

  private void answer(Batch durable) {
    committed.accept(durable.commands().size());
    durable.answer();
  }

  private void recover(Batch batch, RuntimeException cause) {
    RuntimeException failure = store.abandon(cause);
    boolean unknown = failure instanceof CommitUnknownException;
    if (failure instanceof OvertakenException) {
      putBack(batch.commands());
    } else if (unknown || (batch.isRetry() && failure instanceof StoreUnavailableException)) {
      for (; suspects > 0; suspects--) {
        batch.commands().add(inHand.remove());
      }
      refuse(batch, new StoreUnavailableException("The store is not taking writes", failure));
    } else if (batch.isRetry()) {
      refuse(batch, failure);
    } else {
      suspects = batch.commands().size();
      LOG.warn(
          "A batch of {} was rolled back, and its commands run again singly: {}",
          suspects,
          failure.getClass().getName());
      putBack(batch.commands());
    }
  }

  private void refuse(Batch batch, RuntimeException cause) {
    batch.refuse(cause);
    commits.execute(batch::answer);
  }
}

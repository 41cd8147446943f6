package dev.docket.internal.log.writer;

import dev.docket.internal.support.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import org.axonframework.messaging.ResultMessage;
import org.jspecify.annotations.Nullable;

/**
 * Commits decided batches in their order, one at a time, and answers them. Callers' callbacks never
 * run on a thread that the writer or a commit waits for.
 */
final class Committer {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("docket-commit"));
  private final CallbackRunner callbacks = new CallbackRunner(threads);
  private final FairQueue<PendingCommand> queue;
  private final Runnable ended;
  private final IntConsumer committed;
  private final LongAdder spentNanos = new LongAdder();
  private volatile long lastNanos;
  private volatile long recentNanos;
  private boolean busy;
  private @Nullable SubmittedBatch following;
  private volatile @Nullable Throwable failure;

  /** A batch that has been handed to the committer. It is answered only if its commit succeeds. */
  record SubmittedBatch(
      Batch batch, int size, BatchStore.Commit commit, CompletableFuture<Boolean> durable) {
    SubmittedBatch(Batch batch, BatchStore.Commit commit) {
      this(batch, batch.commands().size(), commit, new CompletableFuture<>());
    }

    boolean hasFailed() {
      return !durable.getNow(true);
    }
  }

  /**
   * {@code ended} runs when any commit ends. {@code committed} is given the size of each batch that
   * became durable.
   */
  Committer(FairQueue<PendingCommand> queue, Runnable ended, IntConsumer committed) {
    this.queue = queue;
    this.ended = ended;
    this.committed = committed;
  }

  void start() {
    callbacks.start();
  }

  /** Commits a batch as soon as the one before it is durable. If that fails, it is never tried. */
  synchronized void send(SubmittedBatch next, @Nullable SubmittedBatch before) {
    if (busy) {
      following = next;
    } else if (before == null || !before.hasFailed()) {
      threads.execute(() -> commitFrom(next));
      busy = true;
    }
  }

  /** Answers a durable batch on another thread. */
  void answerLater(SubmittedBatch durable) {
    answer(durable);
    callbacks.runAsync();
  }

  void refuse(Batch batch, Throwable cause) {
    batch.refuse(cause);
    batch.answer(this::answer);
    callbacks.runAsync();
  }

  /** Returns once no commit is under way. */
  synchronized void awaitIdle() throws InterruptedException {
    while (busy) {
      wait();
    }
  }

  /**
   * An unexpected failure on a committing thread, which may have left commands unanswered. Null if
   * there was none.
   */
  @Nullable Throwable failure() {
    return failure;
  }

  void forgetFailure() {
    failure = null;
  }

  Duration spent() {
    return Duration.ofNanos(spentNanos.sum());
  }

  /** The time of the quicker of the last two commits. */
  long recentNanos() {
    return recentNanos;
  }

  void close() {
    callbacks.close();
    Threads.drain(threads);
  }

  /**
   * Commits batches until none is waiting. Keeping the store busy comes first, so this thread runs
   * callbacks only after the last one.
   */
  private void commitFrom(SubmittedBatch first) {
    for (SubmittedBatch next = attempt(first); next != null; next = attempt(next)) {
      callbacks.runAsync();
    }
    callbacks.run();
  }

  /**
   * Commits one batch, and returns the next if one is waiting. It can finish even when the heap is
   * full.
   */
  private @Nullable SubmittedBatch attempt(SubmittedBatch current) {
    long start = System.nanoTime();
    boolean durable = false;
    try {
      durable = current.commit().attempt();
      if (durable) {
        answer(current);
      }
      long nanos = System.nanoTime() - start;
      spentNanos.add(nanos);
      recentNanos = Math.min(nanos, lastNanos);
      lastNanos = nanos;
    } catch (RuntimeException | Error unexpected) {
      failure = unexpected;
    }
    SubmittedBatch next;
    synchronized (this) {
      next = durable ? following : null;
      following = null;
      busy = next != null;
      current.durable().complete(durable);
      notifyAll();
    }
    ended.run();
    return next;
  }

  private void answer(SubmittedBatch durable) {
    try {
      committed.accept(durable.size());
    } finally {
      durable.batch().answer(this::answer);
    }
  }

  private void answer(PendingCommand command, ResultMessage<?> result) {
    Runnable callback = () -> command.answer(result);
    if (queue.release(command)) {
      callbacks.add(callback);
    }
  }
}

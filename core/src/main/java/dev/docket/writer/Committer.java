package dev.docket.writer;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Commits decided batches in their order, one at a time, and answers them. Callers' callbacks run
 * on its threads, where one that blocks or sends another command holds up neither the writer nor
 * the next commit.
 */
final class Committer {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("docket-commit"));
  private final Runnable ended;
  private final IntConsumer committed;
  private final LongAdder spentNanos = new LongAdder();
  private boolean busy;
  private @Nullable Sent following;

  /** A batch on its way. If it is not durable, it has not been answered. */
  record Sent(Batch batch, int size, BatchStore.Commit commit, CompletableFuture<Boolean> durable) {
    Sent(Batch batch, BatchStore.Commit commit) {
      this(batch, batch.commands().size(), commit, new CompletableFuture<>());
    }

    boolean hasFailed() {
      return !durable.getNow(true);
    }
  }

  /** {@code ended} hears of each commit's end, and {@code committed} the size of each that held. */
  Committer(Runnable ended, IntConsumer committed) {
    this.ended = ended;
    this.committed = committed;
  }

  /** Commits a batch as soon as the one before it is durable. If that fails, it is never tried. */
  synchronized void send(Sent next, @Nullable Sent before) {
    if (busy) {
      following = next;
    } else if (before == null || !before.hasFailed()) {
      threads.execute(() -> commitFrom(next));
      busy = true;
    }
  }

  /** Answers a durable batch on another thread. */
  void answerLater(Sent durable) {
    try {
      threads.execute(() -> answer(durable));
    } catch (OutOfMemoryError noThread) {
      answer(durable);
    }
  }

  void refuse(Batch batch, RuntimeException cause) {
    batch.refuse(cause);
    threads.execute(batch::answer);
  }

  Duration spent() {
    return Duration.ofNanos(spentNanos.sum());
  }

  void close() {
    Threads.drain(threads);
  }

  /** Keeping the store busy comes first, so a thread answers only if no batch is waiting for it. */
  private void commitFrom(Sent first) {
    Sent current = first;
    for (Sent next = attempt(current); next != null; next = attempt(current)) {
      answerLater(current);
      current = next;
    }
    if (!current.hasFailed()) {
      answer(current);
    }
  }

  /** Returns the batch that is to follow at once, if any. */
  private @Nullable Sent attempt(Sent current) {
    long start = System.nanoTime();
    boolean durable = current.commit().attempt();
    spentNanos.add(System.nanoTime() - start);
    Sent next;
    synchronized (this) {
      next = durable ? following : null;
      following = null;
      busy = next != null;
      current.durable().complete(durable);
    }
    ended.run();
    return next;
  }

  private void answer(Sent durable) {
    try {
      committed.accept(durable.size());
    } finally {
      durable.batch().answer();
    }
  }
}

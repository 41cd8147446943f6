package dev.docket.writer;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs callers' callbacks. One thread runs many in turn, since a thread for each would cost more
 * than the decisions do. A callback may block, even on an answer that is queued behind it, so a
 * watcher gives more threads to a queue that stops moving.
 */
final class Callbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Queue<Runnable> due = new ConcurrentLinkedQueue<>();
  private final Executor threads;
  private final Thread watcher = Threads.named("docket-callbacks").newThread(this::watch);
  private volatile boolean asleep;
  private volatile boolean closed;

  Callbacks(Executor threads) {
    this.threads = threads;
  }

  void start() {
    watcher.start();
  }

  /**
   * Queues a callback. It runs at once if {@link #run} or {@link #runElsewhere} follows, and
   * otherwise when the watcher notices it.
   */
  void add(Runnable callback) {
    due.add(callback);
    if (asleep) {
      asleep = false;
      LockSupport.unpark(watcher);
    }
  }

  /** Runs every queued callback on the calling thread, which nothing else may be waiting for. */
  void run() {
    for (Runnable next = due.poll(); next != null; next = due.poll()) {
      try {
        next.run();
      } catch (RuntimeException | Error failure) {
        LOG.warn("A command's callback failed", failure);
      }
    }
  }

  void runElsewhere() {
    try {
      threads.execute(this::run);
    } catch (OutOfMemoryError | RejectedExecutionException noThread) {
      // The watcher tries again while any is due.
    }
  }

  /** Returns once every callback has begun. */
  void close() {
    closed = true;
    LockSupport.unpark(watcher);
    while (watcher.isAlive() && !due.isEmpty()) {
      LockSupport.parkNanos(PATIENCE_NANOS / 20);
    }
  }

  /** The queue counts as blocked when the same callback is at its front in two checks in a row. */
  private void watch() {
    Runnable seen = null;
    while (!closed || !due.isEmpty()) {
      LockSupport.parkNanos(PATIENCE_NANOS);
      Runnable first = due.peek();
      if (first != null && first == seen) {
        for (int left = due.size(); left > 0 && due.peek() != null; left--) {
          runElsewhere();
        }
      } else if (first == null && seen == null) {
        asleep = true;
        if (due.isEmpty() && !closed) {
          LockSupport.park();
        }
        asleep = false;
      }
      seen = first;
    }
  }
}

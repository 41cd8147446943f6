package dev.docket.internal.log.writer;

import dev.docket.internal.support.Threads;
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
public final class CallbackRunner {
  private static final Logger LOG = LoggerFactory.getLogger(CallbackRunner.class);
  private static final long CHECK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Queue<Runnable> pending = new ConcurrentLinkedQueue<>();
  private final Executor threads;
  private final Thread watcher = Threads.named("docket-callbacks").newThread(this::watch);
  private volatile boolean asleep;
  private volatile boolean closed;

  public CallbackRunner(Executor threads) {
    this.threads = threads;
  }

  public void start() {
    watcher.start();
  }

  /**
   * Queues a callback. It runs at once if {@link #run} or {@link #runAsync} follows, and otherwise
   * when the watcher notices it.
   */
  public void add(Runnable callback) {
    pending.add(callback);
    if (asleep) {
      asleep = false;
      LockSupport.unpark(watcher);
    }
  }

  /** Runs every queued callback on the calling thread, which nothing else may be waiting for. */
  void run() {
    for (Runnable next = pending.poll(); next != null; next = pending.poll()) {
      try {
        next.run();
      } catch (RuntimeException | Error failure) {
        LOG.warn("A command's callback failed", failure);
      }
    }
  }

  public void runAsync() {
    try {
      threads.execute(this::run);
    } catch (OutOfMemoryError | RejectedExecutionException noThread) {
      // The watcher tries again while any is due.
    }
  }

  /** Returns once every callback has begun. */
  public void close() {
    closed = true;
    LockSupport.unpark(watcher);
    while (watcher.isAlive() && !pending.isEmpty()) {
      LockSupport.parkNanos(CHECK_INTERVAL_NANOS / 20);
    }
  }

  /** The queue counts as blocked when the same callback is at its front in two checks in a row. */
  private void watch() {
    Runnable seen = null;
    while (!closed || !pending.isEmpty()) {
      LockSupport.parkNanos(CHECK_INTERVAL_NANOS);
      Runnable first = pending.peek();
      if (first != null && first == seen) {
        for (int left = pending.size(); left > 0 && pending.peek() != null; left--) {
          runAsync();
        }
      } else if (first == null && seen == null) {
        asleep = true;
        if (pending.isEmpty() && !closed) {
          LockSupport.park();
        }
        asleep = false;
      }
      seen = first;
    }
  }
}

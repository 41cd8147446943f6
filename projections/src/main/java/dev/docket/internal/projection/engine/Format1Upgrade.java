package dev.docket.internal.projection.engine;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces the tables that format 1 left by an ordinary rebuild, so that the first start need not
 * read the log. The old tables serve meanwhile. Every node tries until one has succeeded.
 */
public final class Format1Upgrade implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Format1Upgrade.class);
  private static final Duration LOCK_TIMEOUT_AT_START = Duration.ofMinutes(1);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(5);

  private final ReadStore store;
  private final Rebuilder rebuilder;
  private final ProgressListener progress;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, Threads.named("docket-upgrade"));

  /** When the tables are replaced. */
  public enum Mode {
    AT_START(Long.MAX_VALUE),
    IN_BACKGROUND(-1),

    /** At start if that takes only a moment. */
    BY_LENGTH(5_000);

    private final long maxEventsAtStart;

    Mode(long maxEventsAtStart) {
      this.maxEventsAtStart = maxEventsAtStart;
    }
  }

  public Format1Upgrade(ReadStore store, Rebuilder rebuilder, ProgressListener progress) {
    this.store = store;
    this.rebuilder = rebuilder;
    this.progress = progress;
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  public void start(Mode mode) {
    if (!store.read(ReadSnapshot::catalog).hasFormat1()) {
      return;
    }
    if (store.read(ReadSnapshot::position) <= mode.maxEventsAtStart) {
      rebuilder.replaceFormat1(LOCK_TIMEOUT_AT_START, progress);
    } else {
      LOG.info("Upgrading the tables of format 1 in the background");
      schedule(Duration.ZERO);
    }
  }

  private synchronized void schedule(Duration delay) {
    if (!thread.isShutdown()) {
      var unused = thread.schedule(this::attempt, delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void attempt() {
    try {
      rebuilder.replaceFormat1(Duration.ZERO, this::reached);
      LOG.info("The tables of format 1 have been upgraded");
    } catch (RuntimeException | OutOfMemoryError failure) {
      boolean isLockHeld =
          failure instanceof RefusedException refused && refused.problem().is(ErrorCode.OVERLOADED);
      if (!isLockHeld && !thread.isShutdown()) {
        Faults.report("The upgrade of the tables will be tried again", failure);
      }
      schedule(RETRY_DELAY);
    }
  }

  private void reached(long position, long head) {
    if (thread.isShutdown()) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal("This node is stopping.");
    }
    progress.reached(position, head);
  }

  /** An unfinished upgrade begins again at the next start. */
  @Override
  public void close() {
    synchronized (this) {
      thread.shutdown();
    }
    Threads.drain(thread);
  }
}

package dev.docket.internal.support;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Creates and stops Docket's background threads. */
public final class Threads {
  private Threads() {}

  /**
   * Daemon threads: Docket stops its own when it is closed, and never keeps an application alive.
   */
  public static ThreadFactory named(String name) {
    return work -> {
      var thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Shuts an executor down, and waits up to ten seconds for its tasks to finish. */
  public static void drain(ExecutorService executor) {
    executor.shutdown();
    try {
      executor.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

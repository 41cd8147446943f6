package dev.docket.internal.admission.service;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Creates and stops admission's threads. They are daemon threads, so none keeps a process alive.
 */
final class AdmissionThreads {
  private static final int SHUTDOWN_TIMEOUT_SECONDS = 10;

  private AdmissionThreads() {}

  static ThreadFactory named(String name) {
    return work -> {
      var thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  static void shutDown(ExecutorService pool) {
    pool.shutdown();
    try {
      pool.awaitTermination(SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.docket.internal.bus;

import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** Threads that never keep an application alive. */
public final class DaemonThreads {
  private DaemonThreads() {}

  public static ThreadFactory named(String name) {
    return work -> {
      Thread thread = Executors.defaultThreadFactory().newThread(work);
      thread.setName(name);
      thread.setDaemon(true);
      return thread;
    };
  }
}

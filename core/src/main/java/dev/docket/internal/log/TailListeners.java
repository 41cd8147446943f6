package dev.docket.internal.log;

import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells listeners that a {@link LogTail} has moved, on a thread of their own, so that none holds up
 * the writer. The thread runs only while there are listeners.
 */
final class TailListeners {
  private static final Duration IDLE_CHECK = Duration.ofSeconds(1);

  private final LogTail tail;
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private boolean running;

  TailListeners(LogTail tail) {
    this.tail = tail;
  }

  synchronized Runnable add(Runnable listener) {
    Runnable guarded = Faults.reporting("A follower of the log was not woken", listener);
    listeners.add(guarded);
    if (!running) {
      running = true;
      LogTail.State start = tail.state();
      Threads.named("docket-followers").newThread(() -> run(start)).start();
    }
    return () -> listeners.remove(guarded);
  }

  private void run(LogTail.State start) {
    LogTail.State seen = start;
    while (keepsRunning()) {
      if (tail.awaitChange(seen, IDLE_CHECK)) {
        seen = tail.state();
        listeners.forEach(Runnable::run);
      }
    }
  }

  private synchronized boolean keepsRunning() {
    running = !listeners.isEmpty();
    return running;
  }
}

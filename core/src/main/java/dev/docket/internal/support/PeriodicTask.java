package dev.docket.internal.support;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Repeats some work on a thread of its own. A round that fails is logged, and the next follows. */
public final class PeriodicTask implements AutoCloseable {
  private final ScheduledExecutorService timer;

  public PeriodicTask(String threadName) {
    timer = Executors.newSingleThreadScheduledExecutor(Threads.named(threadName));
  }

  /** The first round comes after one interval. */
  public void start(Duration interval, String onFailure, Runnable round) {
    start(interval, interval, onFailure, round);
  }

  /** {@code interval} runs from the end of one round to the start of the next. */
  public void start(Duration delay, Duration interval, String onFailure, Runnable round) {
    var unused =
        timer.scheduleWithFixedDelay(
            Faults.reporting(onFailure, round),
            delay.toMillis(),
            interval.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Lets a long round end early. */
  public boolean isClosed() {
    return timer.isShutdown();
  }

  /** Waits for a round that is under way, as {@link Threads#drain} does. */
  @Override
  public void close() {
    Threads.drain(timer);
  }
}

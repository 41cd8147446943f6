package dev.docket.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** Waits for another thread or process, at a pace that stays under the rate limits. */
public final class Polling {
  private Polling() {}

  public static void await(Callable<Boolean> condition) {
    await(condition, Boolean::booleanValue);
  }

  /** Returns the first value that is wanted. */
  public static <T> T await(Callable<T> read, Predicate<? super T> wanted) {
    return Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .until(read, wanted);
  }
}

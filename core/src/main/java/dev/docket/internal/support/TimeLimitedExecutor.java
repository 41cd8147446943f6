package dev.docket.internal.support;

import dev.docket.error.ErrorKind;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Calls an application's adapter on another thread with a time limit, so that one that hangs cannot
 * block its caller.
 */
final class TimeLimitedExecutor implements AutoCloseable {
  private static final int MAX_THREADS = 64;

  private final ExecutorService threads;
  private final Duration limit;

  TimeLimitedExecutor(String threadName, Duration limit) {
    this.threads =
        new ThreadPoolExecutor(
            0,
            MAX_THREADS,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            Threads.named(threadName));
    this.limit = limit;
  }

  /**
   * Returns the call's result. If there is none, throws the problem that {@code unavailable} builds
   * from a phrase that says how the call ended.
   */
  <T> T call(Callable<T> call, Function<String, Problem> unavailable) {
    Future<T> answer = null;
    try {
      answer = threads.submit(call);
      return answer.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | RejectedExecutionException failure) {
      throw new RefusedException(Faults.logged(unavailable.apply("failed"), failure));
    } catch (TimeoutException slow) {
      throw new RefusedException(
          unavailable.apply("did not answer in time").withKind(ErrorKind.TIMEOUT));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new RefusedException(unavailable.apply("was not waited for"));
    } finally {
      if (answer != null) {
        answer.cancel(true);
      }
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}

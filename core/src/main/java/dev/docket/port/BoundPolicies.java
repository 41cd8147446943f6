package dev.docket.port;

import dev.docket.decision.PolicyQuestion;
import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.Faults;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.writer.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The registry of policy adapters. Each is asked on another thread, so that one that hangs cannot
 * take the writer with it.
 */
public final class BoundPolicies implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int MAX_THREADS = 64;

  private final Map<String, PolicyAdapter> adapters = new TreeMap<>();
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Threads.named("docket-policy"));

  public BoundPolicies(List<PolicyAdapter> registered) {
    for (PolicyAdapter adapter : registered) {
      if (adapters.put(adapter.binding(), adapter) != null) {
        throw new StartupException("Two policy adapters are bound as " + adapter.binding() + ".");
      }
    }
  }

  public Collection<PolicyAdapter> all() {
    return adapters.values();
  }

  /**
   * Throws {@code ADAPTER_UNAVAILABLE} where there is no answer: a missing one never counts as a
   * yes.
   */
  public boolean permits(PolicyQuestion question) {
    PolicyAdapter adapter = adapters.get(question.binding());
    if (adapter == null) {
      throw new RefusedException(unavailable(question, "is not installed on this node"));
    }
    Future<Boolean> answer = null;
    try {
      answer = threads.submit(() -> adapter.permits(question));
      return answer.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | RejectedExecutionException failure) {
      throw new RefusedException(Faults.logged(unavailable(question, "failed"), failure));
    } catch (TimeoutException slow) {
      throw new RefusedException(
          unavailable(question, "did not answer in time").withKind(ErrorKind.TIMEOUT));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new RefusedException(unavailable(question, "was not waited for"));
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

  private static Problem unavailable(PolicyQuestion question, String how) {
    return ErrorCode.ADAPTER_UNAVAILABLE
        .problem("The policy " + question.binding() + " " + how + ".")
        .withToken(question.token());
  }
}

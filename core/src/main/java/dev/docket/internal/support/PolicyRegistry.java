package dev.docket.internal.support;

import dev.docket.decision.PolicyQuestion;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import dev.docket.port.PolicyAdapter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The policy adapters, by binding. Each is called on another thread with a time limit, so that one
 * that hangs cannot block the writer.
 */
public final class PolicyRegistry implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final Map<String, PolicyAdapter> adapters = new TreeMap<>();
  private final TimeLimitedExecutor executor = new TimeLimitedExecutor("docket-policy", TIMEOUT);

  public PolicyRegistry(List<PolicyAdapter> registered) {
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
   * Asks the question's adapter. Throws {@code ADAPTER_UNAVAILABLE} if it is missing, fails or is
   * late, so the lack of an answer never permits anything.
   */
  public boolean permits(PolicyQuestion question) {
    PolicyAdapter adapter = adapters.get(question.binding());
    if (adapter == null) {
      throw new RefusedException(unavailable(question, "is not installed on this node"));
    }
    return executor.call(() -> adapter.permits(question), how -> unavailable(question, how));
  }

  @Override
  public void close() {
    executor.close();
  }

  private static Problem unavailable(PolicyQuestion question, String how) {
    return ErrorCode.ADAPTER_UNAVAILABLE
        .problem("The policy " + question.binding() + " " + how + ".")
        .withToken(question.token());
  }
}

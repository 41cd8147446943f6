package dev.docket.internal.support;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.StartupException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The adapters of one port that programs bind with {@code use}. Each is called on another thread
 * with a time limit, so that one that hangs cannot block the writer.
 */
public final class BoundAdapters<A> implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final String port;
  private final Map<String, A> adapters = new TreeMap<>();
  private final TimeLimitedExecutor executor;

  /** {@code port} is what messages call one, such as "policy". */
  public BoundAdapters(String port, List<A> registered, Function<A, String> binding) {
    this.port = port;
    for (A adapter : registered) {
      if (adapters.put(binding.apply(adapter), adapter) != null) {
        throw new StartupException(
            "Two %s adapters are bound as %s.".formatted(port, binding.apply(adapter)));
      }
    }
    executor = new TimeLimitedExecutor("docket-" + port, TIMEOUT);
  }

  public Collection<A> all() {
    return adapters.values();
  }

  public List<String> bindings() {
    return List.copyOf(adapters.keySet());
  }

  /**
   * Puts a question to an adapter. Throws {@code ADAPTER_UNAVAILABLE} if it is missing, fails or is
   * late, so the lack of an answer never decides anything.
   *
   * @param token the declaration that binds it
   */
  public <T> T ask(String binding, String token, Function<A, T> question) {
    Function<String, Problem> unavailable =
        how ->
            ErrorCode.ADAPTER_UNAVAILABLE
                .problem("The %s %s %s.".formatted(port, binding, how))
                .withToken(token);
    A adapter = adapters.get(binding);
    if (adapter == null) {
      throw new RefusedException(unavailable.apply("is not installed on this node"));
    }
    return executor.call(() -> question.apply(adapter), unavailable);
  }

  @Override
  public void close() {
    executor.close();
  }
}

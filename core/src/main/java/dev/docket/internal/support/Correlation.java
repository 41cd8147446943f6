package dev.docket.internal.support;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Keeps the correlation id of the request that a thread works for in SLF4J's MDC, so that log lines
 * carry it.
 */
public final class Correlation {
  public static final String KEY = "correlationId";

  private Correlation() {}

  public static @Nullable String current() {
    return MDC.get(KEY);
  }

  /** Sets the thread's id and returns the previous one, which the caller must restore. */
  public static @Nullable String swap(@Nullable String id) {
    String outer = current();
    if (id == null) {
      MDC.remove(KEY);
    } else {
      MDC.put(KEY, id);
    }
    return outer;
  }

  /** Runs the work under an id. If the id is null, the thread keeps its current one. */
  public static <T> T during(@Nullable String id, Supplier<T> work) {
    if (id == null) {
      return work.get();
    }
    String outer = swap(id);
    try {
      return work.get();
    } finally {
      swap(outer);
    }
  }
}

package dev.docket.error;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Ties a thread's log lines to the request that it works for, through SLF4J's MDC. */
public final class Correlation {
  public static final String KEY = "correlationId";

  private Correlation() {}

  public static @Nullable String current() {
    return MDC.get(KEY);
  }

  /** Returns the id that the thread had, which the caller must put back. */
  public static @Nullable String swap(@Nullable String id) {
    String outer = current();
    if (id == null) {
      MDC.remove(KEY);
    } else {
      MDC.put(KEY, id);
    }
    return outer;
  }

  /** With no id, the thread keeps the one that it has. */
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

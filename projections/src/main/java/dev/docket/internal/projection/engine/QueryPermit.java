package dev.docket.internal.projection.engine;

import java.util.function.Supplier;

/**
 * The current thread's permit to run a query, of which there is a limited number. A query releases
 * it while it waits for a read model to catch up, so that waiting queries cannot block the rest.
 */
public final class QueryPermit {
  private static final ThreadLocal<QueryPermit> HELD = new ThreadLocal<>();

  private final Supplier<Runnable> acquire;
  private Runnable release;

  private QueryPermit(Supplier<Runnable> acquire) {
    this.acquire = acquire;
    release = acquire.get();
  }

  /**
   * Runs a query with a permit. The first argument waits for one or refuses, and returns an
   * idempotent action that releases it.
   */
  public static <T> T hold(Supplier<Runnable> acquire, Supplier<T> query) {
    QueryPermit outer = HELD.get();
    var permit = new QueryPermit(acquire);
    HELD.set(permit);
    try {
      return query.get();
    } finally {
      HELD.set(outer);
      permit.release.run();
    }
  }

  /** Runs work without the thread's permit, if it has one, and then acquires a permit again. */
  static void releaseDuring(Runnable work) {
    QueryPermit permit = HELD.get();
    if (permit == null) {
      work.run();
      return;
    }
    permit.release.run();
    work.run();
    permit.release = permit.acquire.get();
  }
}

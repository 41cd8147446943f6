package dev.docket.readmodel;

import java.util.function.Supplier;

/**
 * The current thread's permit to run a query, of which there is a limited number. A query releases
 * it while it waits for a read model to catch up, so that waiting queries cannot block the rest.
 */
public final class QuerySlot {
  private static final ThreadLocal<QuerySlot> HELD = new ThreadLocal<>();

  private final Supplier<Runnable> take;
  private Runnable giveBack;

  private QuerySlot(Supplier<Runnable> take) {
    this.take = take;
    giveBack = take.get();
  }

  /**
   * Runs a query with a permit. The first argument waits for one or refuses, and returns an
   * idempotent action that releases it.
   */
  public static <T> T hold(Supplier<Runnable> take, Supplier<T> query) {
    QuerySlot outer = HELD.get();
    var slot = new QuerySlot(take);
    HELD.set(slot);
    try {
      return query.get();
    } finally {
      HELD.set(outer);
      slot.giveBack.run();
    }
  }

  /** Runs work without the thread's permit, if it has one, and then acquires a permit again. */
  static void releaseDuring(Runnable work) {
    QuerySlot slot = HELD.get();
    if (slot == null) {
      work.run();
      return;
    }
    slot.giveBack.run();
    work.run();
    slot.giveBack = slot.take.get();
  }
}

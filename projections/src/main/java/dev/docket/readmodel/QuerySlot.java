package dev.docket.readmodel;

import java.util.function.Supplier;

/**
 * The current thread's place among the queries that may run at once. A query gives it up while it
 * waits for something that needs no reader, so that those which wait cannot shut out the rest.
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
   * Runs a query in a slot. {@code take} waits for one or refuses, and returns what gives it back,
   * which may run more than once.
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

  /** Runs work without the thread's slot, if it has one, and then takes a slot again. */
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

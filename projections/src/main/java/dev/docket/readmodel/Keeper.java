package dev.docket.readmodel;

import dev.docket.log.Recorded;

/**
 * Folds events into one edition of a read model, on one thread. After a rollback it is thrown away
 * with whatever it cached.
 */
public interface Keeper {
  /**
   * Takes an event in. Writes may wait for {@link #flush}, but the keeper's own reads must see
   * them.
   */
  void apply(Recorded event);

  /** Writes what is waiting. {@link Bulk} writes may go out only when every keeper has flushed. */
  void flush();

  /**
   * Another node has applied this event to the tables, and perhaps later ones too. What is cached
   * must be brought up to it or dropped, without reading them.
   */
  default void follow(Recorded event) {}
}

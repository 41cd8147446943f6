package dev.docket.internal.log.writer;

/**
 * A command for the writer, whose answer is an {@code R}. Checks that need no state belong on the
 * caller's thread, before it is sent.
 */
public interface WriterCommand<R> {
  /** The tenant whose share of the queue it uses. Empty for work that spans tenants. */
  String tenant();

  /**
   * Whether it may be decided speculatively: before the head is locked and the previous batch is
   * durable. It runs again if the log was not as assumed. A command that relies on the lock for
   * anything but its own reads and writes must return false.
   */
  default boolean maySpeculate() {
    return false;
  }

  /**
   * Whether it may run while the log is prepared for a deployment. Only a command that settles the
   * deployment, or that appends no event, may.
   */
  default boolean runsWhilePrepared() {
    return false;
  }

  /** Whether the time that it takes counts against its tenant's share of the writer. */
  default boolean isCharged() {
    return true;
  }

  /** About how much memory it holds while it waits, if that can be much. */
  default long heapBytes() {
    return 0;
  }
}

package dev.docket.writer;

/**
 * A command for the writer, whose answer is an {@code R}. Whatever could be checked outside has
 * been.
 */
public interface WriterCommand<R> {
  /** Whose share of the queue it takes. Empty for work that spans tenants. */
  String tenant();

  /**
   * Whether it may be decided before the head is locked, and before the last batch is durable. It
   * then runs again if the log was not as expected. One that relies on the lock for anything but
   * its own reads and writes may not.
   */
  default boolean mayRunAhead() {
    return false;
  }

  /** About how much memory it holds while it waits, if that can be much. */
  default long heapBytes() {
    return 0;
  }
}

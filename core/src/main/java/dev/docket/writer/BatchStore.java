package dev.docket.writer;

/**
 * The storage port's writing side: one transaction at a time, used by the writer's thread alone.
 */
public interface BatchStore {
  /** Locks the log's head, and forgets whatever other nodes have changed since the last batch. */
  void begin();

  /** The last position, counting this batch's events. */
  long position();

  /**
   * Makes the batch durable. If it throws anything but {@link CommitUnknownException}, nothing was
   * committed.
   */
  void commit();

  /**
   * Rolls back and drops every cache. Returns the failure, in Docket's words if the store caused
   * it.
   */
  RuntimeException abandon(RuntimeException failure);

  /**
   * The store cannot tell whether the batch was committed, so none of its commands may be run
   * again.
   */
  final class CommitUnknownException extends RuntimeException {
    public CommitUnknownException(Throwable cause) {
      super("The outcome of a commit is unknown", cause);
    }
  }
}

package dev.docket.writer;

/**
 * The storage port's writing side, used by the writer's thread alone. One batch is open at a time,
 * and the one before it may still be committing.
 */
public interface BatchStore {
  /**
   * Locks the log's head, and catches up with what other nodes have written since the last batch.
   * No commit may be under way.
   */
  void begin();

  /** Whether the next batch can expect to find the log as the last one leaves it. */
  boolean mayRunAhead();

  /**
   * Begins on what the last batch left in the caches, with no lock and without waiting for its
   * commit. Unless the log turns out to be just as that batch leaves it, this one fails.
   */
  void beginAhead();

  /** The last position, counting this batch's events. */
  long position();

  /** The size of this batch's events so far. */
  long bytes();

  /** Ends the batch. */
  Commit seal();

  /**
   * Rolls back and drops every cache. Returns the failure, in Docket's words if the store caused
   * it. No commit may be under way.
   */
  RuntimeException abandon(RuntimeException failure);

  /** What is left to do for a batch that has been decided. */
  interface Commit {
    /** Makes the batch durable, on any thread, once the batch before it is. False if in doubt. */
    boolean attempt();

    /**
     * After a failed attempt, on the writer's thread: drops every cache, and returns if the batch
     * is durable all the same. If it throws anything but {@link CommitUnknownException}, nothing
     * was committed.
     */
    void resolve();
  }

  /**
   * The store cannot tell whether the batch was committed, so none of its commands may be run
   * again.
   */
  final class CommitUnknownException extends RuntimeException {
    public CommitUnknownException(Throwable cause) {
      super("The outcome of a commit is unknown", cause);
    }
  }

  /** A batch ran ahead, and the log was not as it expected. Its commands are not at fault. */
  final class OvertakenException extends RuntimeException {
    public OvertakenException() {
      super("The log is not as the last batch left it");
    }
  }
}

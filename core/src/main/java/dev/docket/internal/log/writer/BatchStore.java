package dev.docket.internal.log.writer;

import java.util.function.BooleanSupplier;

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

  /**
   * Whether the next batch may be speculative, because the log is likely to be as the last batch
   * leaves it.
   */
  boolean maySpeculate();

  /**
   * Begins a speculative batch: it is decided on the caches, with no lock and without waiting for
   * the previous commit. It fails unless the log turns out to be exactly as the previous batch
   * leaves it.
   *
   * @param awaitPrevious waits for the previous commit to end, and says whether it succeeded
   */
  void beginSpeculatively(BooleanSupplier awaitPrevious);

  /** The last position, counting this batch's events. */
  long position();

  /** The size of this batch's events so far. */
  long bytes();

  /** Ends the batch, and returns its commit, which has not been attempted yet. */
  Commit seal();

  /**
   * Rolls back and drops every cache. Returns the failure, translated to one of Docket's exceptions
   * if the store caused it. No commit may be under way.
   */
  RuntimeException abandon(RuntimeException failure);

  /** The commit of a batch that has been decided. */
  interface Commit {
    /**
     * Makes the batch durable. It runs on any thread, once the previous batch is durable. Returns
     * false if it failed or its outcome is unknown.
     */
    boolean attempt();

    /**
     * Finds out what became of a failed attempt, on the writer's thread, and drops every cache. It
     * returns normally if the batch is durable after all. If it throws anything but {@link
     * CommitUnknownException}, nothing was committed.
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

  /**
   * A speculative batch found that the log was not as it had assumed. Its commands did nothing
   * wrong, and can run again.
   */
  final class SpeculationFailedException extends RuntimeException {
    public SpeculationFailedException() {
      super("The log is not as the last batch left it");
    }
  }
}

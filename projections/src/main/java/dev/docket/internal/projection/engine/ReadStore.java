package dev.docket.internal.projection.engine;

import dev.docket.internal.log.LogTail;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/** The reading side of the storage port: snapshots for queries, and connections for long jobs. */
public interface ReadStore {
  /**
   * Runs a reader on a snapshot that holds every acknowledged commit and nothing that is not
   * durable. It runs again if a rebuild takes its tables away. Reads must not nest, and none may
   * run on the writer's thread.
   */
  <T> T read(Function<ReadSnapshot, T> reader);

  /**
   * Runs statements that read large derived tables. H2 would otherwise copy each into the heap,
   * with all of its columns.
   */
  <T> T streamingDerivedTables(ReadSnapshot snapshot, Supplier<T> statements);

  /** Runs a long job on a connection of its own. What it leaves uncommitted is rolled back. */
  <T> T runJob(Function<JobConnection, T> job);

  /**
   * As {@link #runJob}, for one that is frequent and mostly short. It must leave nothing in its
   * session, since the next may get the same connection.
   */
  default <T> T runRecurringJob(Function<JobConnection, T> job) {
    return runJob(job);
  }

  /**
   * Runs a long job under the rebuild lock, which one thread of one node holds at a time. Refuses
   * with {@code OVERLOADED} if the lock is not free in time.
   */
  <T> T runExclusiveJob(Duration timeout, Function<JobConnection, T> job);

  LogTail tail();
}

package dev.docket.readmodel;

import dev.docket.log.LogTail;
import java.time.Duration;
import java.util.function.Function;

/** The reading side of the storage port: snapshots for queries, and connections for long jobs. */
public interface Store {
  /**
   * Runs a reader on a snapshot that holds every acknowledged commit and nothing that is not
   * durable. It runs again if a rebuild takes its tables away. Reads must not nest, and none may
   * run on the writer's thread.
   */
  <T> T read(Function<Snapshot, T> reader);

  /** Runs a long job on a connection of its own. What it leaves uncommitted is rolled back. */
  <T> T work(Function<Workshop, T> job);

  /**
   * Runs a long job under the rebuild lock, which one thread of one node holds at a time. Refuses
   * with {@code OVERLOADED} if the lock is not free in time.
   */
  <T> T workAlone(Duration patience, Function<Workshop, T> job);

  LogTail tail();
}

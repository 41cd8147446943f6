package dev.docket.readmodel;

import dev.docket.log.LogTail;
import java.time.Duration;
import java.util.function.Function;

/** The storage port's reading side. */
public interface Store {
  /**
   * Runs a reader on a snapshot that holds every acknowledged commit and nothing that is not
   * durable. It runs again if a rebuild takes its tables away. Reads must not nest, and none may
   * run on the writer's thread.
   */
  <T> T read(Function<Snapshot, T> reader);

  /** Runs long work. What it leaves uncommitted is rolled back. */
  <T> T work(Function<Workshop, T> job);

  /**
   * Runs long work that only one thread of one node may do at a time. Refuses with {@code
   * OVERLOADED} if its turn doesn't come.
   */
  <T> T workAlone(Duration patience, Function<Workshop, T> job);

  LogTail tail();
}

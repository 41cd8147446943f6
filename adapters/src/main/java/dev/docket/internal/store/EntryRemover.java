package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.engine.JobConnection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Takes entries' payloads out of the log, with their rows in the stream index and their snapshots.
 */
public final class EntryRemover {
  private EntryRemover() {}

  /**
   * The entries are in order, and no later one of their tenant is left. The job holds the rebuild
   * lock, which keeps an erasure from the same blocks.
   */
  public static void remove(JobConnection job, List<LogEntry> entries) {
    long cutover = job.log().endOfFormat1();
    Map<Boolean, List<LogEntry>> byFormat =
        entries.stream()
            .map(LogEntry::removed)
            .collect(Collectors.partitioningBy(entry -> entry.position() <= cutover));
    new EventTable(job.sql()).replace(requireNonNull(byFormat.get(true)));
    new BlockTable(job.sql()).replace(requireNonNull(byFormat.get(false)));
    new SnapshotTable(job.sql())
        .delete(entries.stream().map(LogEntry::stream).collect(Collectors.toSet()));
  }
}

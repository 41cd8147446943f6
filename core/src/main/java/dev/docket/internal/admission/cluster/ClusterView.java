package dev.docket.internal.admission.cluster;

import dev.docket.admission.ClusterStatus;
import java.util.List;
import java.util.Optional;

/**
 * A consistent view of one cluster. Index entries are cheap to find, and only {@link #change} reads
 * events, which may hold a graph.
 */
public interface ClusterView {
  /**
   * The index entry of one journal event.
   *
   * @param sequence its place in the cluster's stream, where its seed is one before
   */
  record IndexEntry(long sequence, Kind kind, long generation, long run, long cursor) {
    public static IndexEntry of(long sequence, ClusterJournal journal) {
      Kind kind = journal instanceof ClusterJournal.Deleted ? Kind.DELETION : Kind.OTHER;
      return new IndexEntry(
          sequence,
          journal instanceof ClusterJournal.Admitted ? Kind.ADMISSION : kind,
          journal.generation(),
          journal.run(),
          journal.cursor());
    }
  }

  /** The kinds of change that readers search for. */
  enum Kind {
    ADMISSION,
    DELETION,
    OTHER
  }

  /**
   * The status in the read model. {@link CheckedCluster} checks it against the journal and the
   * seeds.
   */
  ClusterStatus status();

  Optional<ClusterReceipt> receipt(String key);

  ClusterChange change(IndexEntry entry);

  Optional<IndexEntry> latest();

  Optional<IndexEntry> latestOfRun(long run);

  /** The admission whose graph a run has: the last one at or before the run's start. */
  Optional<IndexEntry> admissionOfRun(long run);

  /** The last admission that had this generation. */
  Optional<IndexEntry> admissionOfGeneration(long generation);

  List<IndexEntry> entries(long afterSequence, int limit);

  /** Newest first. */
  List<IndexEntry> entriesBefore(long sequence, int limit);

  List<IndexEntry> entriesOfRun(long run, long afterCursor, int limit);

  default Optional<IndexEntry> firstOfRun(long run) {
    return entriesOfRun(run, 0, 1).stream().findFirst();
  }
}

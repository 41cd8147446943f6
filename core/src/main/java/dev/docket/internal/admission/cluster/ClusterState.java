package dev.docket.internal.admission.cluster;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.ClusterStatus;
import dev.docket.admission.Operational;
import dev.docket.graph.PayloadType;
import dev.docket.internal.admission.protocol.SequentialId;
import dev.docket.internal.log.StoredAs;
import org.jspecify.annotations.Nullable;

/**
 * All that a decision needs of a cluster's past, and the aggregate's snapshot. It holds a graph's
 * identity and not the graph, and nothing that grows with history.
 *
 * @param runs how many runs there have been, and so the current run's number
 * @param cursors how many cursors have been given out
 */
@StoredAs("cluster.snapshot")
public record ClusterState(
    long runs, long cursors, ClusterSeed.@Nullable Start start, @Nullable Current current) {
  public static final ClusterState NEW = new ClusterState(0, 0, null, null);

  /** What a cluster has unless it is empty. */
  public record Current(
      long generation, String identity, PayloadType inputType, Operational operational) {
    Current with(Operational next) {
      return new Current(generation, identity, inputType, next);
    }
  }

  public ClusterStatus status() {
    return current == null
        ? ClusterStatus.EMPTY
        : status(current.generation(), runs, cursors, current.operational());
  }

  public static ClusterStatus status(
      long generation, long run, long cursor, Operational operational) {
    return new ClusterStatus(
        operational.phase(),
        generation,
        SequentialId.RUN.id(run),
        SequentialId.CURSOR.id(cursor),
        operational);
  }

  /** The state after any event of the cluster's stream. */
  public ClusterState after(Object event) {
    if (event instanceof ClusterSeed seed && seed.start() != null) {
      return new ClusterState(runs, cursors, seed.start(), current);
    }
    if (event instanceof ClusterJournal.Deleted) {
      return new ClusterState(runs, cursors, null, null);
    }
    if (event instanceof ClusterJournal journal) {
      return new ClusterState(journal.run(), journal.cursor(), start, currentAfter(journal));
    }
    return this;
  }

  private Current currentAfter(ClusterJournal journal) {
    if (journal instanceof ClusterJournal.Admitted admitted) {
      return new Current(
          admitted.generation(),
          admitted.identity(),
          admitted.spec().initialInput(),
          Operational.FRESH);
    }
    return requireNonNull(current).with(journal.operational());
  }
}

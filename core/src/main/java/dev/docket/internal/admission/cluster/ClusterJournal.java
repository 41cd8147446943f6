package dev.docket.internal.admission.cluster;

import dev.docket.admission.ClusterStatus;
import dev.docket.admission.Operational;
import dev.docket.graph.Bounds;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphSpec;
import dev.docket.internal.log.StoredAs;
import org.jspecify.annotations.Nullable;

/** What was decided about a cluster. Runs and cursors are stored as their numbers. */
public sealed interface ClusterJournal {
  long generation();

  long run();

  /** The run's last cursor once this has happened. */
  long cursor();

  /** The run's settings once this has happened. A new run has the defaults. */
  default Operational operational() {
    return Operational.FRESH;
  }

  /** The cluster's status once this has happened. */
  default ClusterStatus status() {
    return ClusterState.status(generation(), run(), cursor(), operational());
  }

  /**
   * A new generation, and its first run.
   *
   * @param compiledSpec the graph in the compiled IR, if the verifier made it differ from the spec
   */
  @StoredAs("cluster.admitted")
  record Admitted(
      long generation,
      long run,
      long cursor,
      String identity,
      GraphSpec spec,
      @Nullable GraphSpec compiledSpec,
      Bounds bounds)
      implements ClusterJournal {
    public CompiledGraph compiled() {
      return new CompiledGraph(compiledSpec == null ? spec : compiledSpec, bounds);
    }
  }

  /** A new run of the same generation. */
  @StoredAs("cluster.resubmitted")
  record Resubmitted(long generation, long run, long cursor) implements ClusterJournal {}

  /** The run's settings as an update left them. */
  @StoredAs("cluster.updated")
  record Updated(long generation, long run, long cursor, Operational operational)
      implements ClusterJournal {}

  /** The run finished. This takes two cursors: one as it is stopping, and {@code cursor}. */
  @StoredAs("cluster.stopped")
  record Stopped(long generation, long run, long cursor, Operational operational)
      implements ClusterJournal {}

  /** The cluster is empty again and this run is gone. This takes no cursor. */
  @StoredAs("cluster.deleted")
  record Deleted(long generation, long run, long cursor) implements ClusterJournal {
    @Override
    public ClusterStatus status() {
      return ClusterStatus.EMPTY;
    }
  }
}

package dev.docket.internal.admission.cluster;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.ClusterStatus;
import dev.docket.admission.Phase;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphSpec;
import dev.docket.internal.admission.cluster.ClusterJournal.Admitted;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's status and graph, checked against the log. If the read model, the journal and the
 * seed disagree, reading fails rather than answering from one of them.
 *
 * @param admitted null exactly when the cluster is empty
 */
public record CheckedCluster(ClusterStatus status, @Nullable Admitted admitted) {
  /** Throws {@link IllegalStateException} if the store breaks an invariant. */
  public static CheckedCluster of(ClusterView view) {
    ClusterStatus status = view.status();
    Optional<ClusterChange> change = view.latest().map(view::change);
    Optional<ClusterJournal> latest = change.map(ClusterChange::journal);
    require(
        status.equals(latest.map(ClusterJournal::status).orElse(ClusterStatus.EMPTY)),
        "its status is not that of its last journal event");
    if (status.phase() == Phase.EMPTY) {
      return new CheckedCluster(status, null);
    }
    ClusterJournal last = latest.orElseThrow();
    // An admission starts its run, and a resubmit starts one of an earlier admission.
    Optional<ClusterChange> first =
        last instanceof Admitted ? change : view.firstOfRun(last.run()).map(view::change);
    Admitted admitted =
        admitted(
            first
                .filter(start -> start.journal() instanceof Admitted)
                .or(() -> view.admissionOfRun(last.run()).map(view::change)),
            last);
    checkSeed(first, admitted, last);
    boolean stopped = last instanceof ClusterJournal.Stopped;
    require(
        stopped == (status.phase() == Phase.FINISHED)
            && stopped == (requireNonNull(status.operational()).stopMode() != null),
        "its run has finished without a stop, or stopped without finishing");
    return new CheckedCluster(status, admitted);
  }

  public @Nullable GraphSpec spec() {
    return admitted == null ? null : admitted.spec();
  }

  public @Nullable CompiledGraph compiled() {
    return admitted == null ? null : admitted.compiled();
  }

  private static Admitted admitted(Optional<ClusterChange> admission, ClusterJournal last) {
    if (!(admission.map(ClusterChange::journal).orElse(null) instanceof Admitted admitted)) {
      throw broken("its run has no graph");
    }
    require(
        admitted.generation() == last.generation() && admitted.generation() > 0,
        "its graph is not of its generation");
    require(
        admitted.compiled().identity().equals(admitted.identity()),
        "its compiled graph does not have the recorded identity");
    return admitted;
  }

  private static void checkSeed(
      Optional<ClusterChange> first, Admitted admitted, ClusterJournal last) {
    ClusterSeed.Start start =
        first.map(change -> change.seed().start()).orElseThrow(() -> broken("its run has no seed"));
    require(
        start.run() == last.run() && start.cursor() == first.orElseThrow().journal().cursor(),
        "its seed is not of its run and admission cursor");
    require(
        admitted.spec().initialInput().faultIn(start.input()).isEmpty(),
        "its seed's input does not fit its graph");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw broken(otherwise);
    }
  }

  private static IllegalStateException broken(String why) {
    return new IllegalStateException(
        "A cluster cannot be trusted: " + why + ". Run verify, then rebuild.");
  }
}

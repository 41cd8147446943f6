package dev.docket.internal.projection.replay;

import dev.docket.audit.ReplayReport;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterOutcome;
import dev.docket.internal.admission.service.ClusterReplay;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides changes to clusters and deployments again. */
final class AdmissionReplay {
  private final LogReader log;
  private final Function<WorkerRegistry, GraphVerifier> verifiers;
  private final List<ReplayReport.Admission> listed = new ArrayList<>();
  private long replayed;
  private long diverged;

  AdmissionReplay(LogReader log, Function<WorkerRegistry, GraphVerifier> verifiers) {
    this.log = log;
    this.verifiers = verifiers;
  }

  /** Reads a cluster's whole stream at once, so that only one cluster's state is ever held. */
  void cluster(StreamId stream, long upTo) {
    var replay = new ClusterReplay(ClusterId.of(stream), verifiers);
    log.entries(stream.encode(), 0)
        .takeWhile(entry -> entry.position() <= upTo)
        .map(LogFormat.CODEC::decode)
        .forEach(
            event ->
                replay
                    .accept(event.payload())
                    .ifPresent(comparison -> count(event, divergenceReason(comparison))));
  }

  /**
   * Compares a deployment with its program, linked and given ids again. No data check is repeated.
   */
  void deployment(LoggedEvent event, Program again) {
    count(event, divergenceReason((DeploymentJournal) event.payload(), again));
  }

  ReplayReport.Admissions report() {
    return new ReplayReport.Admissions(replayed, replayed - diverged, diverged, listed);
  }

  private static @Nullable String divergenceReason(ClusterReplay.Comparison comparison) {
    if (comparison.isIdentical()) {
      return null;
    }
    return comparison.now() instanceof ClusterOutcome.Refused refused
        ? "The request would be refused with " + refused.problem().code() + "."
        : "The request would be accepted with another result.";
  }

  private static @Nullable String divergenceReason(DeploymentJournal journal, Program again) {
    String revision = again.blueprint().revision();
    if (!revision.equals(journal.revision())) {
      return "The program links to the revision %s, not %s."
          .formatted(revision, journal.revision());
    }
    if (again.generation() != journal.generation()) {
      return "The generation would be %s, not %s."
          .formatted(again.generation(), journal.generation());
    }
    return assignments(again.layout()).equals(assignments(journal.layout()))
        ? null
        : "Entities or fields would get other ids, or other values on existing instances.";
  }

  private static String assignments(IdLayout layout) {
    return CanonicalJson.text(Json.tree(layout.assignments()));
  }

  private void count(LoggedEvent event, @Nullable String reason) {
    replayed++;
    if (reason != null && diverged++ < ReplayReport.MAX_LISTED) {
      listed.add(new ReplayReport.Admission(event.stream().encode(), event.position(), reason));
    }
  }
}

package dev.docket.internal.projection.replay;

import dev.docket.audit.ReplayReport;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterOutcome;
import dev.docket.internal.admission.service.ClusterReplay;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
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
    long sequence = 0;
    for (List<LogEntry> page = page(stream, 0); !page.isEmpty(); page = page(stream, sequence)) {
      for (LogEntry entry : page) {
        if (entry.position() > upTo) {
          return;
        }
        LoggedEvent event = LogFormat.CODEC.decode(entry);
        replay
            .accept(event.payload())
            .ifPresent(finding -> count(event, divergenceReason(finding)));
        sequence++;
      }
    }
  }

  /** Links the program and assigns its ids again. The deployment's data check is not repeated. */
  void deployment(LoggedEvent event, Program before, Program deployed) {
    var journal = (DeploymentJournal) event.payload();
    Program again = new SchemaEvolution(before, deployed.blueprint()).next();
    if (!again.blueprint().revision().equals(journal.revision())) {
      count(
          event,
          "The program links to the revision "
              + again.blueprint().revision()
              + ", not "
              + journal.revision()
              + ".");
    } else if (again.generation() != journal.generation()) {
      count(
          event,
          "The generation would be " + again.generation() + ", not " + journal.generation() + ".");
    } else {
      boolean same =
          CanonicalJson.text(Json.tree(again.layout().assignments()))
              .equals(CanonicalJson.text(Json.tree(journal.layout().assignments())));
      count(
          event,
          same
              ? null
              : "Entities or fields would get other ids, or other values on existing instances.");
    }
  }

  ReplayReport.Admissions report() {
    return new ReplayReport.Admissions(replayed, replayed - diverged, diverged, listed);
  }

  private List<LogEntry> page(StreamId stream, long fromSequence) {
    return log.stream(stream.encode(), fromSequence, LogReader.PAGE);
  }

  private static @Nullable String divergenceReason(ClusterReplay.Comparison finding) {
    if (finding.isIdentical()) {
      return null;
    }
    return finding.now() instanceof ClusterOutcome.Refused refused
        ? "The request would be refused with " + refused.problem().code() + "."
        : "The request would be accepted with another result.";
  }

  private void count(LoggedEvent event, @Nullable String reason) {
    replayed++;
    if (reason != null && diverged++ < ReplayReport.MAX_LISTED) {
      listed.add(new ReplayReport.Admission(event.stream().encode(), event.position(), reason));
    }
  }
}

package dev.docket.replay;

import static java.util.Objects.requireNonNullElse;

import dev.docket.admission.ClusterId;
import dev.docket.admission.cluster.ClusterReceipt;
import dev.docket.admission.cluster.ClusterSeed;
import dev.docket.audit.ReplayReport;
import dev.docket.deployment.DeploymentJournal;
import dev.docket.deployment.MigratedValues;
import dev.docket.deployment.Program;
import dev.docket.format.Format;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.instance.InstanceEvent;
import dev.docket.instance.InstanceFold;
import dev.docket.log.LogEntry;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.Workshop;
import dev.docket.record.ActionJournal;
import dev.docket.record.ActionSeed;
import dev.docket.record.Attempt;
import dev.docket.records.LoggedAttempt;
import dev.docket.tables.PastInstances;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replays the log in one pass. Each attempt is decided against the state that the earlier events
 * give. Then its recorded events are applied, whatever was decided, so that one divergence never
 * causes another.
 */
final class LogReplay {
  private static final Set<String> TYPES =
      Format.CODEC.namesOf(
          Stream.concat(
                  InstanceFold.EVENTS.stream(),
                  Stream.of(
                      ActionSeed.class,
                      ActionJournal.class,
                      DeploymentJournal.class,
                      ClusterSeed.class,
                      ClusterReceipt.class))
              .toList());

  private final Workshop workshop;
  private final Scope scope;
  private final Programs programs;
  private final PastInstances past;
  private final @Nullable AdmissionReplay admissions;
  private final Tally tally = new Tally();
  private final List<Recorded> changes = new ArrayList<>();
  private Program inForce = Program.NONE;
  private @Nullable Recorded seed;

  /**
   * What to decide again.
   *
   * @param upTo the last position to read
   * @param proposal decides in place of each record's own program
   */
  record Scope(
      long upTo,
      Predicate<String> tenants,
      Predicate<String> records,
      @Nullable Program proposal) {}

  LogReplay(
      Workshop workshop,
      Scope scope,
      Programs programs,
      Function<WorkerRegistry, GraphVerifier> verifiers,
      long stateBytes) {
    this.workshop = workshop;
    this.scope = scope;
    this.programs = programs;
    past = new PastInstances(workshop, scope.tenants(), stateBytes);
    admissions = scope.proposal() == null ? new AdmissionReplay(workshop.log(), verifiers) : null;
  }

  ReplayReport run(Progress progress) {
    DecodedLog.forEach(workshop, scope.upTo(), TYPES, this::wants, progress, this::take);
    return tally.report(scope.upTo(), admissions == null ? null : admissions.report());
  }

  /** Only the first event of a cluster is wanted, since its whole stream is replayed at once. */
  private boolean wants(LogEntry entry) {
    return entry.tenant().isEmpty()
        || (scope.tenants().test(entry.tenant())
            && (entry.sequence() == 0 || !entry.stream().startsWith(ClusterId.KIND)));
  }

  private void take(Recorded event) {
    if (event.payload() instanceof ActionSeed) {
      seed = event;
    } else if (event.payload() instanceof InstanceEvent) {
      changes.add(event);
    } else if (event.payload() instanceof ActionJournal journal) {
      decide(event, journal);
      changes.forEach(past::apply);
      changes.clear();
      past.apply(event);
    } else if (event.payload() instanceof MigratedValues) {
      past.apply(event);
    } else if (event.payload() instanceof DeploymentJournal) {
      Program before = inForce;
      inForce = programs.at(workshop.log(), event.position());
      if (admissions != null) {
        admissions.deployment(event, before, inForce);
      }
    } else if (admissions != null) {
      admissions.cluster(event.stream(), scope.upTo());
    }
  }

  private void decide(Recorded event, ActionJournal journal) {
    Recorded start = seed;
    if (start == null || !start.stream().equals(event.stream())) {
      throw new IllegalStateException(
          "The journal at position " + event.position() + " follows no seed of its own");
    }
    String recordId = event.stream().parts().get(0);
    if (scope.records().test(recordId)) {
      var logged =
          new LoggedAttempt(
              recordId,
              new Attempt(
                  (ActionSeed) start.payload(), journal, start.position(), event.position()),
              changes);
      Program judge = requireNonNullElse(scope.proposal(), inForce);
      tally.take(
          logged,
          () ->
              new Trial(logged, inForce, judge)
                  .run(
                      past.state(
                          judge, logged.seed().language(), event.tenant(), start.position())));
    }
  }
}

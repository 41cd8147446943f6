package dev.docket.internal.projection.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.Status;
import dev.docket.audit.ReplayReport;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceEventApplier;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.state.State;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterReceipt;
import dev.docket.internal.admission.cluster.ClusterSeed;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.instance.PastInstances;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
      LogFormat.CODEC.namesOf(
          Stream.concat(
                  InstanceEventApplier.EVENTS.stream(),
                  Stream.of(
                      ActionSeed.class,
                      ActionJournal.class,
                      DeploymentJournal.class,
                      MoveEvent.Arrived.class,
                      ClusterSeed.class,
                      ClusterReceipt.class))
              .toList());

  private final JobConnection job;
  private final Scope scope;
  private final ProgramCache programs;
  private final @Nullable Program proposal;
  private final Instances all;

  /** A moved tenant's copies were decided by programs that cannot read the others' later events. */
  private final Instances copied;

  private String copiedTenant = "";

  private final Map<Long, TranslatedState.Step> steps = new HashMap<>();
  private final @Nullable AdmissionReplay admissions;
  private final ReplayCounter counter = new ReplayCounter();
  private final List<LoggedEvent> changes = new ArrayList<>();

  /** The partial records that began within the scope, which a later attempt may resume. */
  private final Set<String> resumable = new HashSet<>();

  private Program inForce = Program.NONE;
  private long migrationsKnownFor = -1;
  private boolean migratedSince;
  private @Nullable LoggedEvent seed;

  /**
   * What to decide again.
   *
   * @param after the end of a unit of work. Records that began by then are left out
   * @param since leaves out the copies of earlier records too
   * @param upTo the last position to read
   * @param proposal decides in place of each record's own program
   */
  record Scope(
      long after,
      Instant since,
      long upTo,
      Predicate<String> tenants,
      Predicate<String> records,
      @Nullable SchemaEvolution proposal) {}

  /**
   * @param original as each record's own program saw them. It is filled only if the proposal needs
   *     migrations
   */
  private record Instances(PastInstances past, PastInstances original) {

    void apply(LoggedEvent event) {
      past.apply(event);
      original.apply(event);
    }

    void forget() {
      past.forget();
      original.forget();
    }
  }

  LogReplay(
      JobConnection job,
      Scope scope,
      ProgramCache programs,
      Function<WorkerRegistry, GraphVerifier> verifiers,
      long stateBytes) {
    this.job = job;
    this.scope = scope;
    this.programs = programs;
    proposal = scope.proposal() == null ? null : scope.proposal().nextWithMigration();
    long share =
        proposal != null && MigratedState.isNeeded(Program.NONE, proposal)
            ? stateBytes / 2
            : stateBytes;
    all =
        new Instances(
            new PastInstances(job, 0, scope.tenants(), share),
            new PastInstances(job, 1, scope.tenants(), share));
    Predicate<String> moved = tenant -> tenant.equals(copiedTenant);
    copied =
        new Instances(
            new PastInstances(job, 2, moved, share), new PastInstances(job, 3, moved, share));
    admissions =
        scope.proposal() == null && scope.after() == 0
            ? new AdmissionReplay(job.log(), verifiers)
            : null;
  }

  ReplayReport run(ProgressListener progress) {
    inForce = programs.at(job.log(), scope.after());
    ReadAheadDecoder.forEach(
        job, scope.after(), scope.upTo(), TYPES, this::wants, progress, this::handle);
    return counter.report(scope.upTo(), admissions == null ? null : admissions.report());
  }

  /** Only the first event of a cluster is wanted, since its whole stream is replayed at once. */
  private boolean wants(LogEntry entry) {
    return entry.tenant().isEmpty()
        || (scope.tenants().test(entry.tenant())
            && (entry.sequence() == 0 || !entry.stream().startsWith(ClusterId.KIND)));
  }

  private void handle(LoggedEvent event) {
    String tenant = event.copy() == null ? copiedTenant : event.tenant();
    if (!tenant.equals(copiedTenant) || event.payload() instanceof MoveEvent.Arrived) {
      copiedTenant = event.copy() == null ? "" : tenant;
      copied.forget();
    }
    if (event.payload() instanceof ActionSeed) {
      seed = event;
    } else if (event.payload() instanceof InstanceEvent) {
      changes.add(event);
    } else if (event.payload() instanceof ActionJournal journal) {
      decide(event, journal);
      changes.forEach(this::apply);
      changes.clear();
      apply(event);
    } else if (event.payload() instanceof MigratedValues) {
      apply(event);
    } else if (event.payload() instanceof DeploymentJournal) {
      Program before = inForce;
      inForce = programs.at(job.log(), event.position());
      if (admissions != null) {
        admissions.deployment(event, evolution(before, inForce).next());
      }
    } else if (admissions != null && !event.tenant().isEmpty()) {
      admissions.cluster(event.stream(), scope.upTo());
    }
  }

  private boolean isMigratedSince(Program own) {
    if (own.generation() != migrationsKnownFor) {
      migrationsKnownFor = own.generation();
      migratedSince = proposal != null && MigratedState.isNeeded(own, proposal);
    }
    return migratedSince;
  }

  private void decide(LoggedEvent event, ActionJournal journal) {
    LoggedEvent start = seed;
    if (start == null || !start.stream().equals(event.stream())) {
      throw new IllegalStateException(
          "The journal at position " + event.position() + " follows no seed of its own");
    }
    String recordId = event.stream().parts().get(0);
    boolean resumed = ((ActionSeed) start.payload()).request().first() > 0;
    if (resumed
        ? resumable.contains(recordId)
        : scope.records().test(recordId) && !start.time().isBefore(scope.since())) {
      if (journal.status() == Status.PARTIAL) {
        resumable.add(recordId);
      } else if (journal.status() == Status.COMMITTED) {
        resumable.remove(recordId);
      }
      var logged =
          new LoggedAttempt(
              recordId,
              new Attempt(
                  (ActionSeed) start.payload(), journal, start.position(), event.position()),
              changes);
      Program own = start.copy() == null ? inForce : programs.of(job.log(), start);
      Program replaying = requireNonNullElse(proposal, own);
      counter.count(
          logged,
          () ->
              new AttemptReplay(logged, own, replaying)
                  .run(state(own, replaying, logged.seed().language(), start)));
    }
  }

  private void apply(LoggedEvent event) {
    all.apply(event);
    if (event.copy() != null) {
      copied.apply(event);
    }
  }

  private State state(Program own, Program replaying, LanguageVersion language, LoggedEvent seed) {
    Instances instances = seed.copy() == null ? all : copied;
    State logged = instances.past().state(replaying, language, seed.tenant(), seed.place());
    if (!isMigratedSince(own)) {
      return logged;
    }
    State translated = instances.original().state(own, language, seed.tenant(), seed.place());
    for (long generation = own.generation() + 1;
        generation <= replaying.generation();
        generation++) {
      translated = new TranslatedState(translated, steps.computeIfAbsent(generation, this::step));
    }
    return new MigratedState(own, replaying, logged, translated);
  }

  private TranslatedState.Step step(long generation) {
    SchemaEvolution proposed = requireNonNull(scope.proposal());
    return TranslatedState.Step.of(
        generation == proposed.next().generation()
            ? proposed
            : evolution(
                programs.generation(job.log(), generation - 1),
                programs.generation(job.log(), generation)));
  }

  private SchemaEvolution evolution(Program before, Program deployed) {
    return programs.evolution(
        job.log(), before, deployed.blueprint(), deployed.layout().restores());
  }
}

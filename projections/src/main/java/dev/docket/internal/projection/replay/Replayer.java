package dev.docket.internal.projection.replay;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.error.ErrorCode;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.SeedState;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.audit.LoggedAttempt;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.request.QueryRefusals;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Runs replays. Safe to share between threads. */
public final class Replayer {
  /** Limited because each replay holds part of the heap and keeps two cores busy. */
  private static final int MAX_RUNNING = 2;

  private static final Duration MAX_WAIT = Duration.ofSeconds(30);

  private final ReadStore store;
  private final ProgramCache programs;
  private final ProgramVerifier linker;
  private final Function<WorkerRegistry, GraphVerifier> verifiers;
  private final long stateBytes;
  private final Semaphore running = new Semaphore(MAX_RUNNING, true);

  /** A replay whose instances take more than {@code stateBytes} keeps them in temporary tables. */
  public Replayer(
      ReadStore store,
      ProgramCache programs,
      ProgramVerifier linker,
      Function<WorkerRegistry, GraphVerifier> verifiers,
      long stateBytes) {
    this.store = store;
    this.programs = programs;
    this.linker = linker;
    this.verifiers = verifiers;
    this.stateBytes = stateBytes;
  }

  public ReplayReport replay(ReplayRecords query, ProgressListener progress) {
    query.actor().require(Roles.AUDITOR);
    EffectiveBlueprint proposal = link(Json.treeOrNull(query.blueprint()));
    Predicate<String> tenant = query.actor().tenant()::equals;
    if (query.records() == null) {
      return fromLog(tenant, id -> true, query.since(), proposal, progress);
    }
    Set<String> ids = new LinkedHashSet<>(query.records());
    if (proposal == null) {
      return fromSeeds(query.actor(), ids);
    }
    // A seed holds only what its own program asked, so a proposal needs the log.
    ids.forEach(id -> store.read(snapshot -> record(snapshot, query.actor(), id)));
    return fromLog(tenant, ids::contains, null, proposal, progress);
  }

  /** Checks no role, since it is for a process that has opened the store itself. */
  public ReplayReport replayAllTenants(
      @Nullable JsonNode blueprint, @Nullable Instant since, ProgressListener progress) {
    return fromLog(tenant -> true, id -> true, since, link(blueprint), progress);
  }

  private @Nullable EffectiveBlueprint link(@Nullable JsonNode blueprint) {
    return blueprint == null ? null : linker.require(blueprint);
  }

  private ReplayReport fromSeeds(Actor auditor, Set<String> ids) {
    return store.read(
        snapshot -> {
          var counter = new ReplayCounter();
          LogReader log = snapshot.log().of(auditor.tenant());
          for (String id : ids) {
            for (Attempt attempt : record(snapshot, auditor, id).attempts()) {
              var logged = LoggedAttempt.read(log, id, attempt);
              Program program = programs.generation(snapshot.log(), logged.seed().generation());
              counter.count(
                  logged,
                  () ->
                      new AttemptReplay(logged, program, program)
                          .run(new SeedState(program, logged.seed().reads())));
            }
          }
          return counter.report(snapshot.position(), null);
        });
  }

  private ReplayReport fromLog(
      Predicate<String> tenants,
      Predicate<String> records,
      @Nullable Instant since,
      @Nullable EffectiveBlueprint proposal,
      ProgressListener progress) {
    awaitTurn();
    try {
      LogReplay.Scope scope =
          store.read(
              snapshot ->
                  new LogReplay.Scope(
                      since == null ? 0 : lastUnitBefore(snapshot.log(), since),
                      since == null ? Instant.MIN : since,
                      snapshot.position(),
                      tenants,
                      records,
                      proposal == null
                          ? null
                          : programs.evolution(snapshot.log(), snapshot.program(), proposal)));
      return store.runJob(
          job -> new LogReplay(job, scope, programs, verifiers, stateBytes).run(progress));
    } finally {
      running.release();
    }
  }

  private static long lastUnitBefore(LogReader log, Instant time) {
    return log.endOfUnit(log.positionAt(time.minusNanos(1)));
  }

  private static StoredRecord record(ReadSnapshot snapshot, Actor auditor, String id) {
    return Optional.of(id)
        .filter(valid -> NameRules.isValid(valid, FieldValues.MAX_ID_LENGTH))
        .flatMap(valid -> StoredRecord.read(snapshot.log(), auditor.tenant(), valid))
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.refusal("There is no record " + QueryRefusals.quote(id) + "."));
  }

  private void awaitTurn() {
    try {
      if (running.tryAcquire(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    throw ErrorCode.OVERLOADED.refusal("This node is running " + MAX_RUNNING + " replays already.");
  }
}

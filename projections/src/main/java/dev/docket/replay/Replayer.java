package dev.docket.replay;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Values;
import dev.docket.deployment.Program;
import dev.docket.deployment.ProgramVerifier;
import dev.docket.deployment.Succession;
import dev.docket.error.ErrorCode;
import dev.docket.format.Format;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.WorkerRegistry;
import dev.docket.identity.Actor;
import dev.docket.identity.Names;
import dev.docket.identity.Roles;
import dev.docket.query.InvalidQuery;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import dev.docket.record.Attempt;
import dev.docket.record.SeedState;
import dev.docket.record.StoredRecord;
import dev.docket.records.LoggedAttempt;
import java.time.Duration;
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

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Store store;
  private final Programs programs;
  private final ProgramVerifier linker;
  private final Function<WorkerRegistry, GraphVerifier> verifiers;
  private final long stateBytes;
  private final Semaphore running = new Semaphore(MAX_RUNNING, true);

  /** A replay whose instances take more than {@code stateBytes} keeps them in temporary tables. */
  public Replayer(
      Store store,
      Programs programs,
      ProgramVerifier linker,
      Function<WorkerRegistry, GraphVerifier> verifiers,
      long stateBytes) {
    this.store = store;
    this.programs = programs;
    this.linker = linker;
    this.verifiers = verifiers;
    this.stateBytes = stateBytes;
  }

  public ReplayReport replay(ReplayRecords query, Progress progress) {
    query.actor().require(Roles.AUDITOR);
    EffectiveBlueprint proposal = link(query.blueprint());
    Predicate<String> tenant = query.actor().tenant()::equals;
    if (query.records() == null) {
      return fromLog(tenant, id -> true, proposal, progress);
    }
    Set<String> ids = new LinkedHashSet<>(query.records());
    if (proposal == null) {
      return fromSeeds(query.actor(), ids);
    }
    // A seed holds only what its own program asked, so a proposal needs the log.
    ids.forEach(id -> store.read(snapshot -> record(snapshot, query.actor(), id)));
    return fromLog(tenant, ids::contains, proposal, progress);
  }

  /** Checks no role, since it is for a process that has opened the store itself. */
  public ReplayReport replayAllTenants(@Nullable JsonNode blueprint, Progress progress) {
    return fromLog(tenant -> true, id -> true, link(blueprint), progress);
  }

  private @Nullable EffectiveBlueprint link(@Nullable JsonNode blueprint) {
    return blueprint == null ? null : linker.require(blueprint);
  }

  private ReplayReport fromSeeds(Actor auditor, Set<String> ids) {
    return store.read(
        snapshot -> {
          var tally = new Tally();
          for (String id : ids) {
            for (Attempt attempt : record(snapshot, auditor, id).attempts()) {
              var logged = LoggedAttempt.read(snapshot.log(), id, attempt);
              Program program = programs.generation(snapshot.log(), logged.seed().generation());
              tally.take(
                  logged,
                  () ->
                      new Trial(logged, program, program)
                          .run(new SeedState(program, logged.seed().reads())));
            }
          }
          return tally.report(snapshot.position(), null);
        });
  }

  private ReplayReport fromLog(
      Predicate<String> tenants,
      Predicate<String> records,
      @Nullable EffectiveBlueprint proposal,
      Progress progress) {
    awaitTurn();
    try {
      LogReplay.Scope scope =
          store.read(
              snapshot ->
                  new LogReplay.Scope(
                      snapshot.position(),
                      tenants,
                      records,
                      proposal == null
                          ? null
                          : new Succession(snapshot.program(), proposal).next()));
      return store.work(
          workshop ->
              new LogReplay(workshop, scope, programs, verifiers, stateBytes).run(progress));
    } finally {
      running.release();
    }
  }

  private static StoredRecord record(Snapshot snapshot, Actor auditor, String id) {
    return Optional.of(id)
        .filter(valid -> Names.isValid(valid, Values.MAX_ID_LENGTH))
        .flatMap(valid -> StoredRecord.read(snapshot.log(), Format.CODEC, auditor.tenant(), valid))
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.refusal("There is no record " + InvalidQuery.quote(id) + "."));
  }

  private void awaitTurn() {
    try {
      if (running.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    throw ErrorCode.OVERLOADED.refusal("This node is running " + MAX_RUNNING + " replays already.");
  }
}

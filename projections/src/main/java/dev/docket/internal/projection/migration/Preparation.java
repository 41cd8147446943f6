package dev.docket.internal.projection.migration;

import static java.util.Objects.requireNonNull;

import dev.docket.deployment.BlueprintDiff;
import dev.docket.internal.deployment.InvariantChanges;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The steps that make one log ready for a new program, in the order in which they run. Requests go
 * on meanwhile, and only {@link #finish} runs in the writer. If the program changes tables or
 * constraints, new tables are filled and checked beside the old ones.
 */
final class Preparation implements AutoCloseable {
  private final DeploymentParticipant log;
  private final SchemaEvolution evolution;
  private final boolean dryRun;
  private final EffectCheck effects;
  private final Set<ReadModel<?>> stale = new LinkedHashSet<>();
  private final StageProgress progress = new StageProgress();
  private @Nullable JobConnection lock;
  private @Nullable TableSwap swap;
  private TableSwap.Outcome outcome = TableSwap.Outcome.NONE;
  private List<BlueprintDiff.Hidden> hidden = List.of();

  Preparation(DeploymentParticipant log, SchemaEvolution evolution, boolean dryRun) {
    this.log = log;
    this.evolution = evolution;
    this.dryRun = dryRun;
    effects = new EffectCheck(log.store(), evolution.current(), evolution.next());
    List<ReadModel<?>> models = ReadModel.inFormat(log.models().models(), log.catalog().format());
    models.stream()
        .filter(model -> !model.shape(evolution.next()).equals(model.shape(evolution.current())))
        .forEach(stale::add);
    if (!stale.isEmpty() || !evolution.risks().isEmpty() || InvariantChanges.existIn(evolution)) {
      models.stream().filter(InstanceReadModel.class::isInstance).forEach(stale::add);
    }
  }

  DeploymentParticipant log() {
    return log;
  }

  /** Whether it fills new tables, for which it needs the log's rebuild lock. */
  boolean fillsTables() {
    return !stale.isEmpty();
  }

  void checkEffects() {
    effects.checkAll();
  }

  /** Takes the connection that holds the log's rebuild lock. */
  void lockedBy(JobConnection connection) {
    lock = connection;
  }

  /** Refuses if the lock has been lost. It also shows the watchdog that this node is alive. */
  void requireLock() {
    if (lock != null) {
      lock.requireLock();
    }
  }

  /** Fills the new tables, and migrates and checks every instance. It appends nothing. */
  void checkData(String exampleTenant) {
    // A deployment that held the lock before this one may have assigned the program's new ids to
    // other fields.
    log.requireProgram(evolution.current());
    if (lock != null) { // A move begins under the same lock, and needs one program to its end.
      MoveStatus.in(lock.log()).requireNone();
    }
    if (fillsTables()) {
      // The old tables may still have rows of a removed tenant, which the new would lack.
      PendingRemoval.requireNone(requireNonNull(lock).log());
      ProgressListener projecting = progress.begin("projecting");
      projecting.reached(0, log.store().read(ReadSnapshot::position));
      ReadModelRebuild rebuild =
          log.rebuilder()
              .fill(requireNonNull(lock), List.copyOf(stale), evolution.next(), projecting);
      swap = new TableSwap(evolution, InstanceReadModel.caughtUp(log.store()), rebuild, dryRun);
      outcome = swap.check(exampleTenant, progress::begin);
    }
  }

  /** Appends the migrated values, and counts those that the program hides. */
  void recordValues() {
    if (swap != null) {
      swap.recordValues(this::append, progress::begin);
    }
    // The count scans tables. After the catch-up, that would leave more events to the writer.
    hidden = log.store().read(snapshot -> HiddenValueCounter.count(snapshot, program()));
  }

  /** Migrates and checks what has been written meanwhile, but for the last few events. */
  void catchUp() {
    effects.catchUp();
    if (swap != null) {
      swap.catchUp(this::append, log.committer()::pauseWriter, progress.begin("switching"));
      effects.catchUp();
    }
  }

  /**
   * Checks the last events, inside the writer, and returns the new tables. If it refuses, it has
   * written only to tables that are about to be dropped.
   */
  Map<String, ReadModelCatalog.Pointer> finish() {
    effects.finish(log.models());
    return swap == null ? Map.of() : swap.finish(log.models(), log.committer()::appendNow);
  }

  Program base() {
    return evolution.current();
  }

  /** The program to put in force. */
  Program program() {
    return swap == null ? evolution.next() : swap.program();
  }

  TableSwap.Outcome outcome() {
    return outcome;
  }

  List<BlueprintDiff.Hidden> hidden() {
    return hidden;
  }

  StageProgress progress() {
    return progress;
  }

  @Override
  public void close() {
    if (swap != null) {
      swap.close();
    }
  }

  private void append(RecordMigratedValues part) {
    if (!dryRun) {
      log.committer().append(requireNonNull(lock), part);
    }
  }
}

package dev.docket.internal.projection.migration;

import dev.docket.error.Problem;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.engine.UpgradeWait;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.support.Faults;
import java.time.Clock;
import java.util.function.UnaryOperator;

/** One log's part in deployments. */
public final class DeploymentParticipant {
  private final String name;
  private final ReadStore store;
  private final WriterReadModels models;
  private final Rebuilder rebuilder;
  private final ProgramCache programs;
  private final DeploymentCommitter committer;
  private final UpgradeWait upgrade;
  private final UnaryOperator<RuntimeException> translate;

  /**
   * @param translate tells an outage of the store from the other failures of a statement
   * @param heapBytes this log's share of the heap
   */
  public DeploymentParticipant(
      String name,
      ReadStore store,
      WriterGateway writer,
      WriterReadModels models,
      Rebuilder rebuilder,
      ProgramCache programs,
      AggregateRepositories aggregates,
      UnaryOperator<RuntimeException> translate,
      Clock clock,
      long heapBytes) {
    this.translate = translate;
    this.name = name;
    this.store = store;
    this.models = models;
    this.rebuilder = rebuilder;
    this.programs = programs;
    upgrade = new UpgradeWait(store);
    committer = new DeploymentCommitter(writer, models, aggregates, clock);
    writer.intercept(new WriteHold(() -> models.catalog().prepared(), store.tail(), heapBytes));
  }

  /** Whether the last program that came from a server's file had this revision. */
  public boolean isLastFile(String revision) {
    return store.read(snapshot -> DeploymentHistory.isLastFile(snapshot.log(), revision));
  }

  /** A failure of work on this log, as a problem that names the log. */
  Problem problem(Throwable failure) {
    return DeploymentRefusals.inLog(
        name,
        Faults.problem(
            failure instanceof RuntimeException thrown ? translate.apply(thrown) : failure));
  }

  String name() {
    return name;
  }

  ReadStore store() {
    return store;
  }

  WriterReadModels models() {
    return models;
  }

  Rebuilder rebuilder() {
    return rebuilder;
  }

  DeploymentCommitter committer() {
    return committer;
  }

  UpgradeWait upgrade() {
    return upgrade;
  }

  ReadModelCatalog catalog() {
    return store.read(ReadSnapshot::catalog);
  }

  /** The program of a generation, or the one in force if the log has not come that far. */
  Program programUpTo(long generation) {
    return store.read(
        snapshot ->
            generation >= snapshot.program().generation()
                ? snapshot.program()
                : programs.generation(snapshot.log(), generation));
  }

  /** Compares a new program with one that this log has had. */
  SchemaEvolution evolution(Program base, EffectiveBlueprint next) {
    return store.read(snapshot -> programs.evolution(snapshot.log(), base, next));
  }

  /** Refuses unless this program is in force, with the same ids. */
  void requireProgram(Program expected) {
    Program current = catalog().program();
    DeploymentRefusals.requireGeneration(expected.generation(), current.generation());
    DeploymentRefusals.requireSame(expected, current);
  }
}

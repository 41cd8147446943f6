package dev.docket.internal.projection.migration;

import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.BlueprintDiff;
import dev.docket.deployment.DeploymentResult;
import dev.docket.deployment.Restatement;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.deployment.BlueprintComparer;
import dev.docket.internal.deployment.Deployment;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.DeploymentReceipt;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.deployment.DeploymentSeed;
import dev.docket.internal.deployment.InvariantChanges;
import dev.docket.internal.deployment.MigrationPart;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.NameRules;
import dev.docket.source.ProgramSource;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.axonframework.modelling.command.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Deploys programs in the same steps as graphs are admitted: idempotency lookup, verification,
 * compare-and-set and commit. If a program changes tables or constraints, new tables are first
 * filled and checked beside the old ones, and the writer pauses only to project and check the last
 * few events.
 */
public final class Deployer {
  /** How many times a deployment is tried when other deployments commit before it. */
  private static final int MAX_ATTEMPTS = 5;

  /** The writer projects and checks at most about this many events at the swap. */
  static final long SWAP_LAG = 500;

  private static final Actor SERVER = Actor.system("-");

  private final ReadStore store;
  private final WriterGateway writer;
  private final WriterReadModels live;
  private final Rebuilder rebuilder;
  private final Repository<Deployment> deployments;
  private final Repository<MigrationPart> migrations;
  private final ProgramVerifier verifier;
  private final Clock clock;

  private record Candidate(
      Actor actor,
      LinkResult.Linked linked,
      boolean dryRun,
      @Nullable Long ifGeneration,
      @Nullable String key,
      String fingerprint) {
    EffectiveBlueprint blueprint() {
      return linked.program();
    }

    /** Only the server's own file comes without a key. */
    boolean fromFile() {
      return key == null && !dryRun;
    }
  }

  /** Makes {@code next} follow {@code base}, once {@code install} has put it in force. */
  private record Commit(
      Candidate candidate, Program base, Program next, Consumer<WriterReadModels> install)
      implements WriterCommand<DeploymentResult> {
    @Override
    public String tenant() {
      return "";
    }
  }

  /** Puts migrated values in the log ahead of their deployment. */
  private record Append(ValueMigration.Part part) implements WriterCommand<StreamId> {
    @Override
    public String tenant() {
      return "";
    }
  }

  public Deployer(
      ReadStore store,
      WriterGateway writer,
      WriterReadModels live,
      Rebuilder rebuilder,
      AggregateRepositories aggregates,
      ProgramVerifier verifier,
      Clock clock) {
    this.store = store;
    this.writer = writer;
    this.live = live;
    this.rebuilder = rebuilder;
    this.deployments = aggregates.cached(Deployment.class);
    this.migrations = aggregates.uncached(MigrationPart.class);
    this.verifier = verifier;
    this.clock = clock;
    writer.handle(Commit.class, this::commit);
    writer.handle(Append.class, command -> append(command.part()));
  }

  public DeploymentResult apply(ApplyDeployment command) {
    command.actor().require(Roles.ADMIN);
    String key = command.idempotencyKey();
    if (command.dryRun()
        ? key != null
        : key == null || !NameRules.isValid(key, ReceiptKey.MAX_KEY_LENGTH)) {
      throw DeploymentRefusals.schemaViolation(
          command.dryRun()
              ? "A dry run takes no idempotencyKey."
              : "idempotencyKey " + NameRules.rule(ReceiptKey.MAX_KEY_LENGTH) + ".");
    }
    String fingerprint = DeploymentReceipt.fingerprintOf(command);
    return store
        .read(snapshot -> storedResult(ReceiptIndex.in(snapshot), key, fingerprint))
        .orElseGet(
            () ->
                admit(
                    new Candidate(
                        command.actor(),
                        verifier.linked(ProgramVerifier.source(command.blueprint())),
                        command.dryRun(),
                        command.ifGeneration(),
                        key,
                        fingerprint)));
  }

  /**
   * Deploys the file that the server was started with, unless it is the one last deployed that way:
   * a restart must not undo a live deployment.
   */
  public void applyFile(ProgramSource source) {
    LinkResult.Linked linked = verifier.linked(source);
    if (!store.read(
        snapshot -> DeploymentHistory.isLastFile(snapshot.log(), linked.program().revision()))) {
      admit(new Candidate(SERVER, linked, false, null, null, ""));
    }
  }

  private DeploymentResult admit(Candidate candidate) {
    for (int attempt = 1; ; attempt++) {
      Program base = store.read(ReadSnapshot::program);
      try {
        return attempt(candidate, base);
      } catch (RefusedException refused) {
        boolean overtaken = store.read(ReadSnapshot::program).generation() != base.generation();
        if (!overtaken
            || attempt == MAX_ATTEMPTS
            || refused.problem().is(ErrorCode.STORE_UNAVAILABLE)) {
          throw refused;
        }
      }
    }
  }

  private DeploymentResult attempt(Candidate candidate, Program base) {
    Optional<DeploymentResult> duplicate =
        store.read(
            snapshot ->
                storedResult(ReceiptIndex.in(snapshot), candidate.key(), candidate.fingerprint()));
    if (duplicate.isPresent()) {
      return duplicate.get();
    }
    DeploymentRefusals.requireGeneration(candidate.ifGeneration(), base.generation());
    if (candidate.blueprint().revision().equals(base.blueprint().revision())) {
      return finish(new Commit(candidate, base, base, models -> {}), List.of());
    }
    var evolution = new SchemaEvolution(base, candidate.blueprint());
    Program next = evolution.next();
    var effects = new EffectCheck(store, base, next);
    effects.checkAll();
    Set<ReadModel<?>> stale =
        new LinkedHashSet<>(
            live.models().stream()
                .filter(model -> !model.shape(next).equals(model.shape(base)))
                .toList());
    if (stale.isEmpty() && evolution.risks().isEmpty() && !InvariantChanges.existIn(evolution)) {
      effects.catchUp();
      Consumer<WriterReadModels> install =
          models -> {
            effects.finish(models);
            models.install(next, Map.of());
          };
      return finish(new Commit(candidate, base, next, install), List.of());
    }
    live.models().stream().filter(InstanceReadModel.class::isInstance).forEach(stale::add);
    return rebuilder.rebuildForDeployment(
        List.copyOf(stale),
        next,
        base.generation(),
        rebuild -> swap(candidate, evolution, effects, rebuild));
  }

  private DeploymentResult swap(
      Candidate candidate,
      SchemaEvolution evolution,
      EffectCheck effects,
      ReadModelRebuild rebuild) {
    var swap =
        new TableSwap(
            evolution,
            store.read(snapshot -> snapshot.catalog().version(InstanceReadModel.MODEL)),
            rebuild);
    List<Restatement> restated =
        swap.prepare(
            part -> {
              if (!candidate.dryRun()) {
                Faults.await(writer.send(new Append(part)));
              }
            });
    effects.catchUp();
    Consumer<WriterReadModels> install =
        models -> {
          effects.finish(models);
          swap.install(models, this::append);
        };
    return finish(new Commit(candidate, evolution.current(), swap.program(), install), restated);
  }

  /** In the writer. */
  private StreamId append(ValueMigration.Part part) {
    AggregateRepositories.create(migrations, () -> new MigrationPart(part.stream()))
        .execute(migration -> migration.record(part.values()));
    return part.stream();
  }

  private DeploymentResult finish(Commit commit, List<Restatement> restated) {
    Program base = commit.base();
    BlueprintDiff diff =
        BlueprintComparer.diff(base.blueprint().source(), commit.next().blueprint().source());
    if (commit.candidate().dryRun()) {
      return base.generation() == 0
          ? new DeploymentResult(
              null, null, false, diff, restated, commit.candidate().linked().warnings())
          : new DeploymentResult(
              base.generation(),
              base.blueprint().revision(),
              false,
              diff,
              restated,
              commit.candidate().linked().warnings());
    }
    DeploymentResult result = Faults.await(writer.send(commit));
    return result.deduped()
        ? result
        : new DeploymentResult(
            result.generation(),
            result.revision(),
            false,
            diff,
            restated,
            commit.candidate().linked().warnings());
  }

  /**
   * In the writer. A refusal from the data check leaves rows only in tables that are about to be
   * dropped.
   */
  private DeploymentResult commit(Commit commit) {
    Candidate candidate = commit.candidate();
    Optional<DeploymentResult> duplicate =
        storedResult(ReceiptIndex.in(live), candidate.key(), candidate.fingerprint());
    if (duplicate.isPresent()) {
      return duplicate.get();
    }
    DeploymentRefusals.requireGeneration(commit.base().generation(), live.program().generation());
    String revision = candidate.blueprint().revision();
    if (!candidate.fromFile()
        || !DeploymentHistory.isLastFile(
            live.log(), revision)) { // Nodes that start together deploy once.
      commit.install().accept(live);
      var seed =
          new DeploymentSeed(
              candidate.actor(),
              clock.instant().truncatedTo(ChronoUnit.MICROS),
              revision,
              candidate.fromFile());
      AggregateRepositories.open(deployments, DeploymentJournal.STREAM, Deployment::new)
          .execute(
              deployment ->
                  deployment.admit(seed, commit.next(), candidate.key(), candidate.fingerprint()));
    }
    return new DeploymentResult(
        live.program().generation(), live.program().blueprint().revision(), false);
  }

  private static Optional<DeploymentResult> storedResult(
      ReceiptLookup receipts, @Nullable String key, String fingerprint) {
    return Optional.ofNullable(key)
        .flatMap(given -> receipts.find(ReceiptKey.of(DeploymentJournal.STREAM, given)))
        .map(receipt -> ((DeploymentReceipt) receipt.requireFingerprint(fingerprint)).result());
  }
}

package dev.docket.internal.projection.migration;

import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.BlueprintDiff;
import dev.docket.deployment.DeploymentResult;
import dev.docket.deployment.GetDeploymentProgress;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.deployment.BlueprintComparer;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.DeploymentReceipt;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.deployment.InvariantChanges;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.engine.UpgradeWait;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.request.NameRules;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

  private static final Duration UPGRADE_TIMEOUT_AT_START = Duration.ofDays(1);

  private static final Actor SERVER = Actor.system("-");

  private final ReadStore store;
  private final WriterGateway writer;
  private final WriterReadModels models;
  private final Rebuilder rebuilder;
  private final ProgramVerifier verifier;
  private final ProgramCache programs;
  private final DeploymentCommitter committer;
  private final UpgradeWait upgrade;
  private volatile Supplier<GetDeploymentProgress.Result> progress =
      () -> GetDeploymentProgress.Result.IDLE;

  public Deployer(
      ReadStore store,
      WriterGateway writer,
      WriterReadModels models,
      Rebuilder rebuilder,
      ProgramCache programs,
      AggregateRepositories aggregates,
      ProgramVerifier verifier,
      Clock clock) {
    this.store = store;
    this.writer = writer;
    this.models = models;
    this.rebuilder = rebuilder;
    this.verifier = verifier;
    this.programs = programs;
    this.upgrade = new UpgradeWait(store);
    this.committer = new DeploymentCommitter(writer, models, aggregates, clock);
  }

  public DeploymentResult apply(ApplyDeployment command) {
    command.actor().require(Roles.ADMIN);
    String key = command.idempotencyKey();
    if (command.dryRun() && key != null) {
      throw DeploymentRefusals.schemaViolation("A dry run takes no idempotencyKey.");
    }
    if (!command.dryRun() && (key == null || !NameRules.isValid(key, ReceiptKey.MAX_KEY_LENGTH))) {
      throw DeploymentRefusals.schemaViolation(
          "idempotencyKey " + NameRules.rule(ReceiptKey.MAX_KEY_LENGTH) + ".");
    }
    String fingerprint = DeploymentReceipt.fingerprintOf(command);
    Optional<DeploymentResult> duplicate = storedResult(key, fingerprint);
    if (duplicate.isPresent()) {
      return duplicate.get();
    }
    LinkResult.Linked linked =
        verifier.linked(ProgramVerifier.source(Json.tree(command.blueprint())));
    return admit(
        new DeploymentCandidate(
            command.actor(), linked, command.dryRun(), command.ifGeneration(), key, fingerprint));
  }

  /**
   * Deploys the file that the server was started with, unless it is the one last deployed that way:
   * a restart must not undo a live deployment.
   */
  public void applyFile(ProgramSource source) {
    LinkResult.Linked linked = verifier.linked(source);
    if (!store.read(
        snapshot -> DeploymentHistory.isLastFile(snapshot.log(), linked.program().revision()))) {
      admit(new DeploymentCandidate(SERVER, linked, false, null, null, ""));
    }
  }

  public GetDeploymentProgress.Result progress(GetDeploymentProgress query) {
    query.actor().require(Roles.ADMIN, Roles.AUDITOR);
    return progress.get();
  }

  private ProgressListener stage(String name) {
    return (done, total) -> progress = () -> new GetDeploymentProgress.Result(name, done, total);
  }

  private DeploymentResult admit(DeploymentCandidate candidate) {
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

  private DeploymentResult attempt(DeploymentCandidate candidate, Program base) {
    Optional<DeploymentResult> duplicate = storedResult(candidate.key(), candidate.fingerprint());
    if (duplicate.isPresent()) {
      return duplicate.get();
    }
    DeploymentRefusals.requireGeneration(candidate.ifGeneration(), base.generation());
    if (candidate.blueprint().revision().equals(base.blueprint().revision())) {
      return finish(candidate, base, base, diff(base, base), TableSwap.Outcome.NONE, () -> {});
    }
    upgrade.await(
        candidate.actor().equals(SERVER) ? UPGRADE_TIMEOUT_AT_START : UpgradeWait.REQUEST_TIMEOUT);
    SchemaEvolution evolution =
        store.read(snapshot -> programs.evolution(snapshot.log(), base, candidate.blueprint()));
    Program next = evolution.next();
    var effects = new EffectCheck(store, base, next);
    effects.checkAll();
    Set<ReadModel<?>> stale =
        new LinkedHashSet<>(
            models.models().stream()
                .filter(model -> !model.shape(next).equals(model.shape(base)))
                .toList());
    if (stale.isEmpty() && evolution.risks().isEmpty() && !InvariantChanges.existIn(evolution)) {
      BlueprintDiff diff = diff(base, next);
      effects.catchUp();
      return finish(
          candidate,
          base,
          next,
          diff,
          TableSwap.Outcome.NONE,
          () -> {
            effects.finish(models);
            models.install(next, Map.of());
          });
    }
    models.models().stream().filter(InstanceReadModel.class::isInstance).forEach(stale::add);
    long head = store.read(ReadSnapshot::position);
    progress =
        () ->
            new GetDeploymentProgress.Result(
                "projecting", (long) (rebuilder.fractionRead() * head), head);
    try {
      return rebuilder.rebuildForDeployment(
          List.copyOf(stale),
          next,
          base.generation(),
          rebuild -> swap(candidate, evolution, effects, rebuild));
    } finally {
      progress = () -> GetDeploymentProgress.Result.IDLE;
    }
  }

  private DeploymentResult swap(
      DeploymentCandidate candidate,
      SchemaEvolution evolution,
      EffectCheck effects,
      ReadModelRebuild rebuild) {
    ReadModelVersion current =
        store.read(snapshot -> snapshot.catalog().version(InstanceReadModel.MODEL));
    var swap = new TableSwap(evolution, current, rebuild, candidate.dryRun());
    Consumer<RecordMigratedValues> append =
        candidate.dryRun() ? part -> {} : part -> committer.append(rebuild, part);
    TableSwap.Outcome outcome = swap.prepare(candidate.actor().tenant(), append, this::stage);
    // The diff scans tables. After the catch-up, that would leave more events to the writer.
    BlueprintDiff diff = diff(evolution.current(), swap.program());
    effects.catchUp();
    swap.catchUp(append, committer::pauseWriter, stage("switching"));
    effects.catchUp();
    return finish(
        candidate,
        evolution.current(),
        swap.program(),
        diff,
        outcome,
        () -> {
          effects.finish(models);
          swap.install(models, writer::handleNow);
        });
  }

  private BlueprintDiff diff(Program base, Program next) {
    return BlueprintComparer.diff(
        DeploymentJournal.of(base),
        DeploymentJournal.of(next),
        store.read(snapshot -> HiddenValueCounter.count(snapshot, next)));
  }

  /** Commits, unless this is a dry run, and adds the diff and the warnings to the answer. */
  private DeploymentResult finish(
      DeploymentCandidate candidate,
      Program base,
      Program next,
      BlueprintDiff diff,
      TableSwap.Outcome outcome,
      Runnable install) {
    List<LinkFault> warnings = candidate.linked().warnings();
    if (candidate.dryRun() && base.generation() == 0) {
      return new DeploymentResult(null, null, false, diff, List.of(), List.of(), null, warnings);
    }
    DeploymentResult result =
        candidate.dryRun()
            ? new DeploymentResult(base.generation(), base.blueprint().revision(), false)
            : committer.commit(candidate, base, next, install);
    return result.deduped()
        ? result
        : new DeploymentResult(
            result.generation(),
            result.revision(),
            false,
            diff,
            outcome.restated(),
            outcome.migrated(),
            next.generation() == base.generation() ? null : next.layout().restores(),
            warnings);
  }

  private Optional<DeploymentResult> storedResult(@Nullable String key, String fingerprint) {
    return store.read(
        snapshot -> DeploymentCommitter.storedResult(ReceiptIndex.in(snapshot), key, fingerprint));
  }
}

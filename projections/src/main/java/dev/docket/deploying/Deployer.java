package dev.docket.deploying;

import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.BlueprintDiff;
import dev.docket.deployment.Deployment;
import dev.docket.deployment.DeploymentJournal;
import dev.docket.deployment.DeploymentReceipt;
import dev.docket.deployment.DeploymentRefusals;
import dev.docket.deployment.DeploymentResult;
import dev.docket.deployment.DeploymentSeed;
import dev.docket.deployment.Migration;
import dev.docket.deployment.Program;
import dev.docket.deployment.ProgramVerifier;
import dev.docket.deployment.Restatement;
import dev.docket.deployment.Succession;
import dev.docket.error.ErrorCode;
import dev.docket.error.Faults;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Names;
import dev.docket.identity.Roles;
import dev.docket.link.Linking;
import dev.docket.log.StreamId;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.Rebuilder;
import dev.docket.readmodel.Refill;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import dev.docket.receipt.ReceiptSlot;
import dev.docket.receipt.Receipts;
import dev.docket.receipts.ReceiptIndex;
import dev.docket.source.ProgramSource;
import dev.docket.tables.InstanceTables;
import dev.docket.writer.Aggregates;
import dev.docket.writer.Writer;
import dev.docket.writer.WriterCommand;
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
 * filled and checked beside the old ones, and the writer pauses only to fold and check the last few
 * events.
 */
public final class Deployer {
  /** How many times a deployment is tried when other deployments commit before it. */
  private static final int MAX_ATTEMPTS = 5;

  /** The writer folds and checks at most about this many events at the swap. */
  static final long SWAP_LAG = 500;

  private static final Actor SERVER = Actor.system("-");

  private final Store store;
  private final Writer writer;
  private final LiveModels live;
  private final Rebuilder rebuilder;
  private final Repository<Deployment> deployments;
  private final Repository<Migration> migrations;
  private final ProgramVerifier verifier;
  private final Clock clock;

  private record Offer(
      Actor actor,
      Linking.Linked linked,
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
  private record Commit(Offer offer, Program base, Program next, Consumer<LiveModels> install)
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
      Store store,
      Writer writer,
      LiveModels live,
      Rebuilder rebuilder,
      Aggregates aggregates,
      ProgramVerifier verifier,
      Clock clock) {
    this.store = store;
    this.writer = writer;
    this.live = live;
    this.rebuilder = rebuilder;
    this.deployments = aggregates.cached(Deployment.class);
    this.migrations = aggregates.uncached(Migration.class);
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
        : key == null || !Names.isValid(key, ReceiptSlot.MAX_KEY_LENGTH)) {
      throw DeploymentRefusals.schemaViolation(
          command.dryRun()
              ? "A dry run takes no idempotencyKey."
              : "idempotencyKey " + Names.rule(ReceiptSlot.MAX_KEY_LENGTH) + ".");
    }
    String fingerprint = command.fingerprint();
    return store
        .read(snapshot -> repeated(ReceiptIndex.in(snapshot), key, fingerprint))
        .orElseGet(
            () ->
                admit(
                    new Offer(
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
    Linking.Linked linked = verifier.linked(source);
    if (!store.read(
        snapshot -> DeploymentHistory.isLastFile(snapshot.log(), linked.program().revision()))) {
      admit(new Offer(SERVER, linked, false, null, null, ""));
    }
  }

  private DeploymentResult admit(Offer offer) {
    for (int attempt = 1; ; attempt++) {
      Program base = store.read(Snapshot::program);
      try {
        return attempt(offer, base);
      } catch (RefusedException refused) {
        boolean overtaken = store.read(Snapshot::program).generation() != base.generation();
        if (!overtaken
            || attempt == MAX_ATTEMPTS
            || refused.problem().is(ErrorCode.STORE_UNAVAILABLE)) {
          throw refused;
        }
      }
    }
  }

  private DeploymentResult attempt(Offer offer, Program base) {
    Optional<DeploymentResult> twin =
        store.read(
            snapshot -> repeated(ReceiptIndex.in(snapshot), offer.key(), offer.fingerprint()));
    if (twin.isPresent()) {
      return twin.get();
    }
    DeploymentRefusals.requireGeneration(offer.ifGeneration(), base.generation());
    if (offer.blueprint().revision().equals(base.blueprint().revision())) {
      return finish(new Commit(offer, base, base, models -> {}), List.of());
    }
    var succession = new Succession(base, offer.blueprint());
    Program next = succession.next();
    var effects = new EffectCheck(store, base, next);
    effects.checkAll();
    Set<ReadModel<?>> stale =
        new LinkedHashSet<>(
            live.models().stream()
                .filter(model -> !model.shape(next).equals(model.shape(base)))
                .toList());
    if (stale.isEmpty() && succession.hazards().isEmpty() && !succession.changesInvariants()) {
      effects.catchUp();
      Consumer<LiveModels> install =
          models -> {
            effects.finish(models);
            models.install(next, Map.of());
          };
      return finish(new Commit(offer, base, next, install), List.of());
    }
    live.models().stream().filter(InstanceTables.class::isInstance).forEach(stale::add);
    return rebuilder.refill(
        List.copyOf(stale),
        next,
        base.generation(),
        refill -> swap(offer, succession, effects, refill));
  }

  private DeploymentResult swap(
      Offer offer, Succession succession, EffectCheck effects, Refill refill) {
    var swap =
        new TableSwap(
            succession,
            store.read(snapshot -> snapshot.catalog().edition(InstanceTables.MODEL)),
            refill);
    List<Restatement> restated =
        swap.prepare(
            part -> {
              if (!offer.dryRun()) {
                Faults.await(writer.send(new Append(part)));
              }
            });
    effects.catchUp();
    Consumer<LiveModels> install =
        models -> {
          effects.finish(models);
          swap.install(models, this::append);
        };
    return finish(new Commit(offer, succession.current(), swap.program(), install), restated);
  }

  /** In the writer. */
  private StreamId append(ValueMigration.Part part) {
    Aggregates.create(migrations, () -> new Migration(part.stream()))
        .execute(migration -> migration.record(part.values()));
    return part.stream();
  }

  private DeploymentResult finish(Commit commit, List<Restatement> restated) {
    Program base = commit.base();
    BlueprintDiff diff =
        BlueprintDiff.between(base.blueprint().source(), commit.next().blueprint().source());
    if (commit.offer().dryRun()) {
      return base.generation() == 0
          ? new DeploymentResult(
              null, null, false, diff, restated, commit.offer().linked().warnings())
          : new DeploymentResult(
              base.generation(),
              base.blueprint().revision(),
              false,
              diff,
              restated,
              commit.offer().linked().warnings());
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
            commit.offer().linked().warnings());
  }

  /**
   * In the writer. A refusal from the data check leaves rows only in tables that are about to be
   * dropped.
   */
  private DeploymentResult commit(Commit commit) {
    Offer offer = commit.offer();
    Optional<DeploymentResult> twin =
        repeated(ReceiptIndex.in(live), offer.key(), offer.fingerprint());
    if (twin.isPresent()) {
      return twin.get();
    }
    DeploymentRefusals.requireGeneration(commit.base().generation(), live.program().generation());
    String revision = offer.blueprint().revision();
    if (!offer.fromFile()
        || !DeploymentHistory.isLastFile(
            live.log(), revision)) { // Nodes that start together deploy once.
      commit.install().accept(live);
      var seed =
          new DeploymentSeed(
              offer.actor(),
              clock.instant().truncatedTo(ChronoUnit.MICROS),
              revision,
              offer.fromFile());
      Aggregates.open(deployments, DeploymentJournal.STREAM, Deployment::new)
          .execute(
              deployment ->
                  deployment.admit(seed, commit.next(), offer.key(), offer.fingerprint()));
    }
    return new DeploymentResult(
        live.program().generation(), live.program().blueprint().revision(), false);
  }

  private static Optional<DeploymentResult> repeated(
      Receipts receipts, @Nullable String key, String fingerprint) {
    return Optional.ofNullable(key)
        .flatMap(given -> receipts.find(ReceiptSlot.of(DeploymentJournal.STREAM, given)))
        .map(receipt -> ((DeploymentReceipt) receipt.requireFingerprint(fingerprint)).result());
  }
}

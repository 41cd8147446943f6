package dev.docket.internal.projection.migration;

import dev.docket.deployment.ApplyDeployment;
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
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.projection.engine.UpgradeWait;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.request.NameRules;
import dev.docket.source.ProgramSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Deploys programs in the same steps as graphs are admitted: idempotency lookup, verification,
 * compare-and-set and commit. Each log goes through a {@link Preparation}, and several logs then
 * through a {@link TwoPhaseCommit}.
 */
public final class Deployer {
  /** How many times a deployment is tried when others commit before it, or abort it. */
  private static final int MAX_ATTEMPTS = 5;

  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration TIMEOUT_AT_START = Duration.ofDays(1);

  private static final Actor SERVER = Actor.system("-");

  private final DeploymentParticipant main;
  private final Supplier<List<DeploymentParticipant>> logs;
  private final ProgramVerifier verifier;
  private volatile List<Preparation> running = List.of();

  /**
   * @param logs gives {@code main} and then the others by name, or refuses if one is missing
   */
  public Deployer(
      DeploymentParticipant main,
      Supplier<List<DeploymentParticipant>> logs,
      ProgramVerifier verifier) {
    this.main = main;
    this.logs = logs;
    this.verifier = verifier;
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
    DeploymentResult result =
        storedResult(key, fingerprint)
            .orElseGet(
                () ->
                    admit(
                        new DeploymentCandidate(
                            command.actor(),
                            verifier.linked(ProgramVerifier.source(Json.tree(command.blueprint()))),
                            command.dryRun(),
                            command.ifGeneration(),
                            key,
                            fingerprint)));
    if (!command.dryRun()) {
      requireOnAllLogs(result);
    }
    return result;
  }

  /**
   * Deploys the file that the server was started with, unless it is the one last deployed that way:
   * a restart must not undo a live deployment.
   */
  public void applyFile(ProgramSource source) {
    LinkResult.Linked linked = verifier.linked(source);
    if (!main.isLastFile(linked.program().revision())) {
      admit(new DeploymentCandidate(SERVER, linked, false, null, null, ""));
    }
  }

  public GetDeploymentProgress.Result progress(GetDeploymentProgress query) {
    query.actor().require(Roles.ADMIN, Roles.AUDITOR);
    return StageProgress.of(running.stream().map(Preparation::progress).toList());
  }

  /** Nobody is told that a program is in force while a log may still answer with an older one. */
  private void requireOnAllLogs(DeploymentResult result) {
    try {
      new DeploymentLogs(logs.get()).onFurther(log -> new DeploymentFollower(main, log).follow());
    } catch (RefusedException behind) {
      throw new RefusedException(
          behind
              .problem()
              .withMessage(
                  "Generation %d is decided, but may not have reached every log yet. %s"
                      .formatted(result.generation(), behind.problem().message())));
    }
  }

  private DeploymentResult admit(DeploymentCandidate candidate) {
    for (int attempt = 1; ; attempt++) {
      Program base = main.catalog().program();
      try {
        return attempt(candidate, base);
      } catch (RefusedException refused) {
        if (attempt == MAX_ATTEMPTS
            || refused.problem().is(ErrorCode.STORE_UNAVAILABLE)
            || (main.catalog().program().generation() == base.generation()
                && !DeploymentRefusals.isAborted(refused.problem()))) {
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
      return finish(
          candidate, base, base, List.of(), () -> main.committer().confirm(candidate, base));
    }
    // This release may accept a program that older nodes cannot link.
    LogFormat.require(LogFormat.VERSION, main.catalog().format(), "A deployment by this release");
    boolean atStart = candidate.actor().equals(SERVER);
    var all = new DeploymentLogs(logs.get());
    main.store()
        .read(
            snapshot -> {
              all.requireComplete(DirectoryReader.of(snapshot));
              return true;
            });
    all.onFurther(log -> new DeploymentFollower(main, log).follow());
    main.upgrade().await(atStart ? TIMEOUT_AT_START : UpgradeWait.REQUEST_TIMEOUT);
    SchemaEvolution evolution = main.evolution(base, candidate.blueprint());
    List<Preparation> preparations =
        all.all().stream().map(log -> new Preparation(log, evolution, candidate.dryRun())).toList();
    all.onEach(preparations, Preparation::checkEffects);
    if (all.isSingle() && !preparations.get(0).fillsTables()) {
      return prepareAndCommit(candidate, all, preparations);
    }
    return all.locked(
        preparations,
        atStart ? TIMEOUT_AT_START : LOCK_TIMEOUT,
        () -> {
          running = preparations;
          try {
            return prepareAndCommit(candidate, all, preparations);
          } finally {
            running = List.of();
            preparations.forEach(Preparation::close);
          }
        });
  }

  private DeploymentResult prepareAndCommit(
      DeploymentCandidate candidate, DeploymentLogs all, List<Preparation> preparations) {
    Preparation onMain = preparations.get(0);
    main.requireProgram(onMain.base());
    // An attempt that is still undecided has lost its locks.
    all.onFurther(
        log -> {
          var follower = new DeploymentFollower(main, log);
          follower.follow().ifPresent(follower::settle);
        });
    all.onEach(preparations, each -> each.checkData(candidate.actor().tenant()));
    all.onEach(preparations, Preparation::recordValues);
    all.onEach(preparations, Preparation::catchUp);
    return finish(
        candidate,
        onMain.base(),
        onMain.program(),
        preparations,
        () ->
            all.isSingle()
                ? main.committer().commit(candidate, onMain, all, null)
                : new TwoPhaseCommit(all, preparations).run(candidate));
  }

  /** Commits, unless this is a dry run, and adds the diff and the warnings to the answer. */
  private static DeploymentResult finish(
      DeploymentCandidate candidate,
      Program base,
      Program next,
      List<Preparation> preparations,
      Supplier<DeploymentResult> commit) {
    DeploymentResult result =
        candidate.dryRun()
            ? new DeploymentResult(base.generation(), base.blueprint().revision(), false)
            : commit.get();
    if (result.deduped()) {
      return result;
    }
    boolean undeployed = candidate.dryRun() && base.generation() == 0;
    var totals = new DeploymentTotals(preparations);
    return new DeploymentResult(
        undeployed ? null : result.generation(),
        undeployed ? null : result.revision(),
        false,
        BlueprintComparer.diff(
            DeploymentJournal.of(base), DeploymentJournal.of(next), totals.hidden()),
        totals.restated(),
        totals.migrated(),
        next.generation() == base.generation() ? null : next.layout().restores(),
        candidate.linked().warnings());
  }

  private Optional<DeploymentResult> storedResult(@Nullable String key, String fingerprint) {
    return main.store()
        .read(
            snapshot ->
                DeploymentCommitter.storedResult(ReceiptIndex.in(snapshot), key, fingerprint));
  }
}

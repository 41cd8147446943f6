package dev.docket.internal.projection.migration;

import dev.docket.internal.deployment.AttemptEvent;
import dev.docket.internal.deployment.CopyDeployments;
import dev.docket.internal.deployment.DeploymentRefusals;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Brings a further log to what {@code main} has decided. It works from what the two logs hold, so
 * any node may run it at any time, and several may at once.
 */
public final class DeploymentFollower {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  private final DeploymentParticipant main;
  private final DeploymentParticipant log;

  public DeploymentFollower(DeploymentParticipant main, DeploymentParticipant log) {
    this.main = main;
    this.log = log;
  }

  /**
   * Gives the log each generation that it lacks, and ends its promise to an attempt that {@code
   * main} has aborted.
   *
   * @return the attempt that the log has prepared for, if that is still undecided
   */
  public Optional<String> follow() {
    while (true) {
      // A deployment prepares the log before main decides it, so main is read first.
      long decided = main.catalog().program().generation();
      ReadModelCatalog own = log.catalog();
      long next = own.program().generation() + 1;
      ReadModelCatalog.Prepared prepared = own.prepared();
      requireSameHistory(own.program());
      if (decided >= next) {
        advance(own, decided);
      } else if (prepared == null) {
        return Optional.empty();
      } else if (main.store()
          .read(snapshot -> AttemptEvent.isAborted(snapshot.log(), next, prepared.attempt()))) {
        log.committer().abort(next, prepared.attempt());
      } else {
        return Optional.of(prepared.attempt());
      }
    }
  }

  /**
   * Has {@code main} abort an attempt that the log has prepared for, unless it commits first, and
   * follows the outcome. Both go through the writer of {@code main}, so only one can happen.
   */
  public void settle(String attempt) {
    ReadModelCatalog own = log.catalog();
    if (own.prepared() != null && own.prepared().attempt().equals(attempt)) {
      main.committer().abort(own.program().generation() + 1, attempt);
    }
    var unused = follow();
  }

  private void requireSameHistory(Program own) {
    DeploymentRefusals.requireSame(main.programUpTo(own.generation()), own);
  }

  private void advance(ReadModelCatalog own, long decided) {
    long generation = own.program().generation();
    ReadModelCatalog.Prepared prepared = own.prepared();
    boolean empty = generation == 0 && prepared == null;
    List<CopyDeployments.Decided> deployments =
        main.store()
            .read(
                snapshot ->
                    DeploymentHistory.decided(
                        snapshot.log(), generation + 1, empty ? decided : generation + 1));
    Program next = main.programUpTo(generation + deployments.size());
    if (empty || (prepared != null && prepared.revision().equals(next.blueprint().revision()))) {
      adopt(own, deployments, next);
    } else if (prepared != null) {
      log.committer().abort(generation + 1, prepared.attempt());
    } else {
      checkAndAdopt(own, deployments, next);
    }
  }

  /**
   * For a log whose data is known to fit, because it has prepared or has never had a program. It
   * fills only the tables that are missing.
   */
  private void adopt(
      ReadModelCatalog own, List<CopyDeployments.Decided> deployments, Program next) {
    Map<String, ReadModelCatalog.Pointer> ready =
        own.prepared() == null ? Map.of() : own.prepared().pointers();
    List<ReadModel<?>> missing = log.rebuilder().outdatedFor(next, ready);
    if (missing.isEmpty()) {
      log.committer().copy(own, deployments, next, () -> ready);
      return;
    }
    whileStill(
        own,
        lock -> {
          ReadModelRebuild rebuild =
              log.rebuilder().fill(lock, missing, next, ProgressListener.NONE);
          log.committer()
              .copy(
                  own,
                  deployments,
                  next,
                  () -> {
                    rebuild.requireLock();
                    rebuild.finish(log.models());
                    var all = new HashMap<>(ready);
                    all.putAll(rebuild.pointers());
                    return all;
                  });
        });
  }

  /** For a log that has missed a deployment, as after a restore. Its data may not fit. */
  private void checkAndAdopt(
      ReadModelCatalog own, List<CopyDeployments.Decided> deployments, Program next) {
    whileStill(
        own,
        lock -> {
          try (var preparation =
              new Preparation(log, log.evolution(own.program(), next.blueprint()), false)) {
            preparation.lockedBy(lock);
            preparation.checkEffects();
            preparation.checkData("");
            DeploymentRefusals.requireSame(next, preparation.program());
            preparation.recordValues();
            preparation.catchUp();
            log.committer().copy(own, deployments, preparation.program(), preparation::finish);
          }
        });
  }

  /** Works under the rebuild lock, unless its last holder has already done the work. */
  private void whileStill(ReadModelCatalog own, Consumer<JobConnection> work) {
    log.rebuilder()
        .exclusively(
            LOCK_TIMEOUT,
            lock -> {
              if (log.catalog().isDeployedAs(own)) {
                work.accept(lock);
              }
              return true;
            });
  }
}

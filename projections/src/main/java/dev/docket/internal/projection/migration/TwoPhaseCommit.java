package dev.docket.internal.projection.migration;

import dev.docket.deployment.DeploymentResult;
import dev.docket.error.RefusedException;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.support.Faults;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Commits a deployment on several logs. Each further log promises, {@code main} decides by its own
 * deployment, and the others follow. If this node dies on the way, a {@link DeploymentFollower} on
 * any node does the rest.
 */
final class TwoPhaseCommit {
  private final DeploymentLogs logs;
  private final List<Preparation> preparations;
  private final Preparation main;
  private final String attempt = UUID.randomUUID().toString();

  /**
   * @param preparations that of {@code main} first. All have caught up once
   */
  TwoPhaseCommit(DeploymentLogs logs, List<Preparation> preparations) {
    this.logs = logs;
    this.preparations = preparations;
    main = preparations.get(0);
  }

  DeploymentResult run(DeploymentCandidate candidate) {
    try {
      logs.onEach(preparations, this::promise);
    } catch (RuntimeException refused) {
      release();
      throw refused;
    }
    DeploymentResult result;
    try {
      result = main.log().committer().commit(candidate, main, logs, attempt);
    } catch (RuntimeException refused) {
      settle();
      throw refused;
    }
    settle();
    return result;
  }

  private void promise(Preparation preparation) {
    preparation.catchUp();
    if (!preparation.equals(main)) {
      preparation.log().committer().promise(preparation, attempt);
    }
  }

  /** No decision was asked for, so the logs need not wait for {@code main}, which may be down. */
  private void release() {
    tell(
        log -> {
          ReadModelCatalog.Prepared prepared = log.catalog().prepared();
          if (prepared != null && prepared.attempt().equals(attempt)) {
            log.committer().abort(main.program().generation(), attempt);
          }
        });
  }

  /** The decision is taken from what {@code main} holds, since its answer may have been lost. */
  private void settle() {
    tell(
        log -> {
          var follower = new DeploymentFollower(logs.main(), log);
          follower.follow().filter(attempt::equals).ifPresent(follower::settle);
        });
  }

  private void tell(Consumer<DeploymentParticipant> step) {
    try {
      logs.onFurther(step);
    } catch (RefusedException unreachable) {
      Faults.report("A log has not learnt how a deployment ended", unreachable);
    }
  }
}

package dev.docket.internal.projection.migration;

import dev.docket.error.RefusedException;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import java.time.Duration;

/**
 * Finishes, on one further log, the deployments that another node has left unfinished. A timer runs
 * a round in each {@link #INTERVAL}.
 */
public final class DeploymentRecovery {
  public static final Duration INTERVAL = Duration.ofMillis(500);

  /** An attempt that stays undecided for this many rounds is aborted. */
  private static final int ROUNDS_TO_DECIDE = 6;

  /** A log whose data a program has refused is checked again after this many rounds. */
  private static final int ROUNDS_AFTER_REFUSAL = 120;

  private final DeploymentParticipant log;
  private String undecided = "";
  private int roundsUndecided;
  private int roundsToSkip;

  public DeploymentRecovery(DeploymentParticipant log) {
    this.log = log;
  }

  public void round(DeploymentParticipant main) {
    if (roundsToSkip > 0) {
      roundsToSkip--;
      return;
    }
    ReadModelCatalog own = log.catalog();
    if (own.prepared() == null
        && own.program().generation() == main.catalog().program().generation()) {
      return;
    }
    var follower = new DeploymentFollower(main, log);
    try {
      follower.follow().filter(this::isOverdue).ifPresent(follower::settle);
    } catch (RefusedException refused) {
      roundsToSkip = refused.problem().retryable() ? 0 : ROUNDS_AFTER_REFUSAL;
      throw refused;
    }
  }

  private boolean isOverdue(String attempt) {
    roundsUndecided = attempt.equals(undecided) ? roundsUndecided + 1 : 0;
    undecided = attempt;
    return roundsUndecided >= ROUNDS_TO_DECIDE;
  }
}

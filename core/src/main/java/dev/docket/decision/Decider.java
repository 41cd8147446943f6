package dev.docket.decision;

import dev.docket.action.ActionRequest;
import dev.docket.action.Status;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.error.Problem;
import dev.docket.expression.Fuel;
import dev.docket.state.State;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one decision function, behind plan, preflight, execute, explain and replay. It has no clock,
 * no randomness and no I/O of its own. A refusal is part of its result. An exception from the state
 * or an adapter is a fault, and propagates.
 */
public final class Decider {
  private Decider() {}

  /** Decides the submission's commands from its first on, up to the first refusal. */
  public static Decision decide(
      EffectiveBlueprint program,
      Submission submission,
      Circumstances circumstances,
      State state,
      Trace trace) {
    var proceeding = new Proceeding(program, circumstances, state, trace, submission.maxWrites());
    List<Submission.Order> orders = submission.commands();
    boolean singly = submission.atomicity() == ActionRequest.Atomicity.COMMAND;
    try {
      for (int index = submission.first(); index < orders.size(); index++) {
        run(Invocation.sent(proceeding, index, orders.get(index)));
        if (singly) {
          endUnit(proceeding);
          proceeding.commitAlone(index);
        } else if (index == orders.size() - 1) {
          endUnit(proceeding);
          proceeding.commit();
        }
      }
      return proceeding.decision(Status.COMMITTED, null);
    } catch (Refusal refusal) {
      boolean partial = submission.first() > 0 || proceeding.hasCommitted();
      return proceeding.decision(partial ? Status.PARTIAL : Status.DENIED, refusal.problem());
    }
  }

  /**
   * Why the actor could not take the action on the instance now, whatever payload they sent. Checks
   * that need a payload or evidence are skipped, as are those that need an instance when none is
   * given, and nothing is written. An empty result therefore does not promise that the action would
   * commit.
   */
  public static Optional<Problem> probe(
      EffectiveBlueprint program,
      String action,
      @Nullable String id,
      Circumstances circumstances,
      State state) {
    return probe(program, action, id, circumstances, state, Trace.OFF);
  }

  /** Probes as above, and collects a trace. */
  public static Optional<Problem> probe(
      EffectiveBlueprint program,
      String action,
      @Nullable String id,
      Circumstances circumstances,
      State state,
      Trace trace) {
    var proceeding = new Proceeding(program, circumstances, state, trace, null);
    try {
      run(Invocation.probing(proceeding, Aliases.normalise(program, action), id));
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(refusal.problem());
    }
  }

  private static void endUnit(Proceeding proceeding) {
    ReferrerStage.check(proceeding);
    InvariantStage.check(proceeding);
  }

  /**
   * Runs one command through the stages, including the commands of its {@code then}. The first
   * stage to fail refuses it.
   */
  static void run(Invocation command) {
    try {
      RoleStage.check(command);
      PayloadStage.check(command);
      TargetStage.check(command);
      ReferenceStage.check(command);
      Candidate.propose(command);
      AllowStage.check(command);
      VersionStage.check(command);
      PolicyStage.check(command);
      GuardStage.check(command);
      LifecycleStage.check(command);
      RuleStage.check(command);
      if (command.isProbe()) {
        return;
      }
      EvidenceStage.check(command);
      WriteStage.apply(command);
      ThenStage.apply(command);
      EmitStage.apply(command);
      EffectStage.apply(command);
      OutputStage.apply(command);
    } catch (Fuel.Exhausted | Limits.Exceeded overrun) {
      throw command.overBudget(overrun);
    }
  }
}

package dev.docket.internal.action.decision.pipeline;

import dev.docket.action.ActionRequest;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.StageRefusal;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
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
      DecisionInputs inputs,
      State state,
      Trace trace) {
    var context = new DecisionContext(program, inputs, state, trace, submission.maxWrites());
    List<Submission.Command> commands = submission.commands();
    boolean eachSeparately = submission.atomicity() == ActionRequest.Atomicity.COMMAND;
    try {
      for (int index = submission.first(); index < commands.size(); index++) {
        run(ActionStage.start(context, index, commands.get(index)));
        if (eachSeparately) {
          endUnit(context);
          context.commitSeparately(index);
        } else if (index == commands.size() - 1) {
          endUnit(context);
          context.commit();
        }
      }
      return context.decision(Status.COMMITTED, null);
    } catch (StageRefusal refusal) {
      boolean partial = submission.first() > 0 || context.hasCommitted();
      return context.decision(partial ? Status.PARTIAL : Status.DENIED, refusal.problem());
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
      DecisionInputs inputs,
      State state,
      Trace trace) {
    var context = new DecisionContext(program, inputs, state, trace, null);
    try {
      run(ActionStage.startProbe(context, action, id));
      return Optional.empty();
    } catch (StageRefusal refusal) {
      return Optional.of(refusal.problem());
    }
  }

  /** It has passed its checks once, and whatever follows from it has followed. */
  private static void repeatErasure(Invocation command) {
    TargetStage.check(command);
    WriteStage.apply(command);
    OutputStage.addResult(command, Json.object());
  }

  /** The stages that run once at the end of each atomic unit. */
  private static void endUnit(DecisionContext context) {
    ReferrerStage.check(context);
    InvariantStage.check(context);
  }

  /**
   * Runs one command through the stages, including the commands of its {@code then}. The first
   * stage to fail refuses it.
   */
  static void run(Invocation command) {
    try {
      if (command.repeatsErasure()) {
        repeatErasure(command);
        return;
      }
      RoleStage.check(command);
      PayloadStage.check(command);
      TargetStage.check(command);
      ReferenceStage.check(command);
      CandidateStage.apply(command);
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
      CascadeStage.apply(command);
      EmitStage.apply(command);
      EffectStage.apply(command);
      OutputStage.apply(command);
    } catch (StepBudget.Exhausted | DecisionLimits.ExceededException overrun) {
      throw command.overBudget(overrun);
    }
  }
}

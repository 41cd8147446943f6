package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.context.CheckEvaluator;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import java.util.Optional;

/** Finds the action that a command names. */
public final class ActionStage {
  private ActionStage() {}

  public static ActionDeclaration resolve(
      DecisionContext context, int index, Submission.Command submitted) {
    EffectiveBlueprint program = context.program();
    ActionDeclaration action =
        program.actions().get(ActionAliases.normalise(program, submitted.action()));
    if (action != null) {
      return action;
    }
    Optional<String> nearest =
        Optional.ofNullable(Spelling.nearest(submitted.action(), program.actions().keySet()));
    Problem problem =
        ErrorCode.NOT_FOUND.problem(
            "There is no action "
                + PayloadReader.shorten(submitted.action())
                + "."
                + nearest.map(name -> " Did you mean " + name + "?").orElse(""));
    throw new CheckEvaluator(
            context.trace(),
            context.begin(index, submitted.action(), submitted.id(), null, null),
            null)
        .refuse(
            Stage.ACTION, nearest.map(name -> problem.withDetail("nearest", name)).orElse(problem));
  }
}

package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.link.Spelling;
import java.util.Optional;

/** Finds the action that a command names. */
final class ActionStage {
  private ActionStage() {}

  static ActionDeclaration resolve(Proceeding proceeding, int index, Submission.Order order) {
    EffectiveBlueprint program = proceeding.program();
    ActionDeclaration action = program.actions().get(Aliases.normalise(program, order.action()));
    if (action != null) {
      return action;
    }
    Optional<String> nearest =
        Optional.ofNullable(Spelling.nearest(order.action(), program.actions().keySet()));
    Problem problem =
        ErrorCode.NOT_FOUND.problem(
            "There is no action "
                + PayloadReader.shorten(order.action())
                + "."
                + nearest.map(name -> " Did you mean " + name + "?").orElse(""));
    throw new Examiner(
            proceeding.trace(),
            proceeding.begin(index, order.action(), order.id(), null, null),
            null)
        .refuse(
            Stage.ACTION, nearest.map(name -> problem.withDetail("nearest", name)).orElse(problem));
  }
}

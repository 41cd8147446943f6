package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.PayloadReference;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.blueprint.model.Entity;

/** Checks that every instance that the payload names exists, including those in lists and rows. */
final class ReferenceStage {
  private ReferenceStage() {}

  static void check(Invocation command) {
    String passed = "";
    for (PayloadReference reference : command.references()) {
      InstanceTimeline target = reference.target().timeline();
      String token = reference.input().token();
      if (!command.workspace().exists(target)) {
        throw command.refuse(
            Stage.REFERENCES,
            missing(reference.path(), token, target.entity(), command.isDirect()));
      }
      // A list of refs is traced as one check.
      if (!token.equals(passed)) {
        command.pass(Stage.REFERENCES, token);
        passed = token;
      }
    }
  }

  static Problem missing(String path, String token, Entity target, boolean editable) {
    return new FieldViolation(path, token, path + " names no existing " + target.label() + ".")
        .problem(ErrorCode.REFERENCE_MISSING, editable);
  }
}

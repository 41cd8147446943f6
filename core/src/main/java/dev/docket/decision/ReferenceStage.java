package dev.docket.decision;

import dev.docket.blueprint.Entity;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;

/** Checks that every instance that the payload names exists, including those in lists and rows. */
final class ReferenceStage {
  private ReferenceStage() {}

  static void check(Invocation command) {
    String passed = "";
    for (PayloadReader.Reference reference : command.references()) {
      Timeline target = reference.target().timeline();
      String token = reference.input().token();
      if (!command.workspace().exists(target)) {
        throw command
            .examiner()
            .refuse(
                Stage.REFERENCES,
                missing(reference.path(), token, target.entity(), command.isDirect()));
      }
      // A list of refs is traced as one check.
      if (!token.equals(passed)) {
        command.examiner().pass(Stage.REFERENCES, token);
        passed = token;
      }
    }
  }

  static Problem missing(String path, String token, Entity target, boolean editable) {
    return new FieldFault(path, token, path + " names no existing " + target.label() + ".")
        .problem(ErrorCode.REFERENCE_MISSING, editable);
  }
}

package dev.docket.decision;

import dev.docket.blueprint.Entity;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;

/** Every instance that the payload names exists, in lists and rows too. */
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
      // One finding stands for a whole list.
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

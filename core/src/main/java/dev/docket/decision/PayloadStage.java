package dev.docket.decision;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import java.util.List;

/**
 * Checks the id and the payload against the action's inputs, and reports all violations together.
 */
final class PayloadStage {
  private PayloadStage() {}

  static void check(Invocation command) {
    if (command.isProbe()) {
      return;
    }
    var reader = new PayloadReader(command);
    InputValues input = reader.read();
    if (!reader.faults().isEmpty()) {
      throw command.examiner().refuse(Stage.PAYLOAD, problem(command, reader.faults()));
    }
    command.accept(input, reader.references());
    command.examiner().pass(Stage.PAYLOAD, command.action().name());
  }

  private static Problem problem(Invocation command, List<FieldFault> faults) {
    String message = faults.get(0).message();
    if (faults.size() > 1) {
      message += faults.size() == 2 ? " There is one more fault." : " There are more faults.";
    }
    return FieldFault.problem(ErrorCode.PAYLOAD_INVALID, message, faults, command.isDirect());
  }
}

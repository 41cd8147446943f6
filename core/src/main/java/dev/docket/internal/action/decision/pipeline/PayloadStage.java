package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.context.InputValues;
import dev.docket.internal.action.decision.context.Invocation;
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
    if (!reader.violations().isEmpty()) {
      throw command.refuse(Stage.PAYLOAD, problem(command, reader.violations()));
    }
    command.setInput(input, reader.references());
    command.pass(Stage.PAYLOAD, command.action().name());
  }

  private static Problem problem(Invocation command, List<FieldViolation> violations) {
    String message = violations.get(0).message();
    if (violations.size() > 1) {
      message += violations.size() == 2 ? " There is one more fault." : " There are more faults.";
    }
    return FieldViolation.problem(
        ErrorCode.PAYLOAD_INVALID, message, violations, command.isDirect());
  }
}

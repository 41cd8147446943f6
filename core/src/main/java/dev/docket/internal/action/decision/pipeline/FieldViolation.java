package dev.docket.internal.action.decision.pipeline;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.Remedy;
import java.util.List;

/**
 * What is wrong with one value, as an error's {@code details.fields} lists it.
 *
 * @param field its path in the payload: {@code lines[2].quantity}
 */
record FieldViolation(String field, String token, String message) {
  /**
   * Builds a problem that lists the violations and carries the first one's token.
   *
   * @param editable whether the caller sent these values, and so can correct them
   */
  static Problem problem(
      ErrorCode code, String message, List<FieldViolation> violations, boolean editable) {
    Problem problem =
        code.problem(message).withToken(violations.get(0).token()).withDetail("fields", violations);
    return editable
        ? problem.withRemedies(violations.stream().map(FieldViolation::remedy).toList())
        : problem;
  }

  Remedy remedy() {
    return Remedy.edit(field, "Correct " + field);
  }

  Problem problem(ErrorCode code, boolean editable) {
    return problem(code, message, List.of(this), editable);
  }
}

package dev.docket.internal.deployment;

import dev.docket.deployment.DataConflict;
import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds a deployment's refusals, which use the admission protocol's error codes. */
public final class DeploymentRefusals {
  public static final String BLUEPRINT_INVALID = "BLUEPRINT_INVALID";

  private static final String GENERATION_CONFLICT = "GENERATION_CONFLICT";
  private static final String DIAGNOSTICS = "diagnostics";
  private static final String ABORTED = "aborted";
  private static final String LOG = "log";

  private DeploymentRefusals() {}

  /** Refuses a program. The diagnostics are link errors or {@link DataConflict}s. */
  public static RefusedException invalid(String message, List<?> diagnostics) {
    ObjectNode details = Json.object().set(DIAGNOSTICS, Json.tree(diagnostics));
    return refusal(BLUEPRINT_INVALID, ErrorKind.VALIDATION, 422, message, details);
  }

  public static RefusedException schemaViolation(String reason) {
    return refusal(
        "SCHEMA_VIOLATION", ErrorKind.VALIDATION, 400, reason, Json.object().put("reason", reason));
  }

  /** Compare-and-set on the generation, where 0 stands for none. */
  public static void requireGeneration(@Nullable Long expected, long current) {
    if (expected != null && expected != current) {
      throw refusal(
          GENERATION_CONFLICT,
          ErrorKind.CONFLICT,
          409,
          "The generation in force is " + current + ", not " + expected + ".",
          Json.object().put("currentGeneration", current == 0 ? null : Long.valueOf(current)));
    }
  }

  /** Refuses unless a log's program is the one of {@code main}, in generation, text and ids. */
  public static void requireSame(Program ofMain, Program own) {
    if (ofMain.generation() != own.generation()
        || !ofMain.blueprint().revision().equals(own.blueprint().revision())
        || !canonical(ofMain.layout()).equals(canonical(own.layout()))) {
      throw refusal(
          GENERATION_CONFLICT,
          ErrorKind.CONFLICT,
          409,
          "Its generation %d is not one that the log main has deployed. The two databases come from different installations, or main was restored to an earlier time."
              .formatted(own.generation()),
          Json.object());
    }
  }

  /** The refusal of an attempt that another node has aborted. Another attempt may succeed. */
  public static RefusedException aborted() {
    return new RefusedException(
        ErrorCode.OVERLOADED
            .problem(
                "The logs waited too long for the decision, so nothing was deployed. Try again.")
            .withDetail(ABORTED, true));
  }

  public static boolean isAborted(Problem problem) {
    return problem.details().containsKey(ABORTED);
  }

  /** Names the log in a problem and its diagnostics, unless it names one already. */
  public static Problem inLog(String log, Problem problem) {
    if (problem.details().containsKey(LOG)) {
      return problem;
    }
    Problem named =
        problem.withMessage("In the log " + log + ": " + problem.message()).withDetail(LOG, log);
    ArrayNode diagnostics = Json.array().addAll(diagnostics(problem));
    diagnostics.forEach(each -> ((ObjectNode) each).put(LOG, log));
    return diagnostics.isEmpty() ? named : named.withDetail(DIAGNOSTICS, diagnostics);
  }

  /** One refusal for several logs': all that their data has against the program, or the first. */
  public static RefusedException combined(List<Problem> problems) {
    List<Problem> invalid =
        problems.stream().filter(problem -> problem.code().equals(BLUEPRINT_INVALID)).toList();
    return new RefusedException(
        invalid.isEmpty()
            ? problems.get(0)
            : invalid
                .get(0)
                .withMessage(
                    invalid.stream().map(Problem::message).collect(Collectors.joining("\n")))
                .withDetail(
                    DIAGNOSTICS,
                    Json.array()
                        .addAll(
                            invalid.stream()
                                .flatMap(each -> diagnostics(each).stream())
                                .toList())));
  }

  private static List<JsonNode> diagnostics(Problem problem) {
    return Json.tree(problem.details()).path(DIAGNOSTICS).valueStream().toList();
  }

  private static String canonical(IdLayout layout) {
    return CanonicalJson.text(Json.tree(layout));
  }

  private static RefusedException refusal(
      String code, ErrorKind kind, int status, String message, ObjectNode details) {
    return new RefusedException(
        new Problem(
            code,
            kind,
            status,
            message,
            false,
            true,
            null,
            Values.of(details),
            Map.of(),
            List.of()));
  }
}

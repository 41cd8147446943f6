package dev.docket.internal.deployment;

import dev.docket.deployment.DataConflict;
import dev.docket.error.ErrorKind;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Builds a deployment's refusals, which use the admission protocol's error codes. */
public final class DeploymentRefusals {
  public static final String BLUEPRINT_INVALID = "BLUEPRINT_INVALID";

  private DeploymentRefusals() {}

  /** Refuses a program. The diagnostics are link errors or {@link DataConflict}s. */
  public static RefusedException invalid(String message, List<?> diagnostics) {
    ObjectNode details = Json.object().set("diagnostics", Json.tree(diagnostics));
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
          "GENERATION_CONFLICT",
          ErrorKind.CONFLICT,
          409,
          "The generation in force is " + current + ", not " + expected + ".",
          Json.object().put("currentGeneration", current == 0 ? null : Long.valueOf(current)));
    }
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

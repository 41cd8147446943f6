package dev.docket.admission;

import dev.docket.error.ErrorKind;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The protocol's stable codes. They are the same over JSON-RPC and on the Axon bus. */
public enum AdmissionError {
  SCHEMA_VIOLATION(ErrorKind.VALIDATION, 400, "Invalid params"),
  UNSUPPORTED_PROTOCOL_VERSION(ErrorKind.VALIDATION, 400, "Unsupported protocol version"),
  GRAPH_INVALID(ErrorKind.VALIDATION, 422, "The graph failed verification"),
  GENERATION_CONFLICT(ErrorKind.CONFLICT, 409, "The cluster is at another generation"),
  RUN_CONFLICT(ErrorKind.CONFLICT, 409, "The cluster is on another run"),
  INVALID_PHASE(ErrorKind.CONFLICT, 409, "The cluster's state does not allow this"),
  NO_RETRYABLE_FRONTIER(ErrorKind.CONFLICT, 409, "No failed turn awaits a retry"),
  IDEMPOTENCY_REUSE(
      ErrorKind.CONFLICT, 409, "Idempotency key was reused with different parameters"),
  CANCELLED(ErrorKind.CONFLICT, 409, "The request was cancelled before it committed"),
  NOT_FOUND(ErrorKind.NOT_FOUND, 404, "The cluster has no such run, cursor or generation"),
  GONE(ErrorKind.NOT_FOUND, 410, "The run was deleted");

  private final ErrorKind kind;
  private final int status;
  private final String message;

  AdmissionError(ErrorKind kind, int status, String message) {
    this.kind = kind;
    this.status = status;
    this.message = message;
  }

  public static RefusedException schemaViolation(String reason) {
    return SCHEMA_VIOLATION.refusal("reason", reason);
  }

  public RefusedException refusal() {
    return refusal(Json.object());
  }

  /** A refusal with one detail, which is written even when it is null. */
  public RefusedException refusal(String detail, @Nullable Object value) {
    return refusal(
        Json.object().set(detail, value == null ? Json.NODES.nullNode() : Json.tree(value)));
  }

  public RefusedException refusal(ObjectNode details) {
    return new RefusedException(
        new Problem(
            name(),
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

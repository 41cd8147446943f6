package dev.docket.error;

import dev.docket.value.Values;
import java.util.List;
import java.util.Map;

/** The codes that Docket raises itself. A program's modules declare their own beside these. */
public enum ErrorCode {
  REQUEST_INVALID(ErrorKind.VALIDATION, 400),
  QUERY_INVALID(ErrorKind.VALIDATION, 400),
  UNAUTHENTICATED(ErrorKind.ACCESS, 401),
  ACCESS_DENIED(ErrorKind.ACCESS, 403),
  POLICY_DENIED(ErrorKind.POLICY, 403),
  NOT_FOUND(ErrorKind.NOT_FOUND, 404),
  VERSION_CONFLICT(ErrorKind.CONFLICT, 409),
  UNIQUE_VIOLATION(ErrorKind.CONSTRAINT, 409),
  STILL_REFERENCED(ErrorKind.INTEGRITY, 409),
  INVALID_TRANSITION(ErrorKind.CONFLICT, 409),
  IDEMPOTENCY_REUSE(ErrorKind.CONFLICT, 409),
  TOO_LARGE(ErrorKind.VALIDATION, 413),
  PAYLOAD_INVALID(ErrorKind.VALIDATION, 422),
  REFERENCE_MISSING(ErrorKind.INTEGRITY, 422),
  RULE_FAILED(ErrorKind.DOMAIN, 422),
  INVARIANT_VIOLATED(ErrorKind.CONSTRAINT, 422),
  EVIDENCE_MISSING(ErrorKind.EVIDENCE, 422),
  EVIDENCE_INVALID(ErrorKind.EVIDENCE, 422),
  EXPRESSION_FAILED(ErrorKind.DOMAIN, 422),
  BUDGET_EXCEEDED(ErrorKind.CONSTRAINT, 422),
  MESSAGE_REFUSED(ErrorKind.DOMAIN, 422),
  INTERNAL_ERROR(ErrorKind.SYSTEM, 500),
  ADAPTER_UNAVAILABLE(ErrorKind.ADAPTER, 503),
  OVERLOADED(ErrorKind.SYSTEM, 503),
  STORE_UNAVAILABLE(ErrorKind.ADAPTER, 503);

  private final ErrorKind kind;
  private final int status;

  ErrorCode(ErrorKind kind, int status) {
    this.kind = kind;
    this.status = status;
  }

  /**
   * A problem with this code. It is retryable (the same request may pass later) for status 503, and
   * recoverable (the caller can do something about it) for any status but 500.
   */
  public Problem problem(String message) {
    return new Problem(
        name(),
        kind,
        status,
        message,
        status == 503,
        status != 500,
        null,
        Values.EMPTY,
        Map.of(),
        List.of());
  }

  public RefusedException refusal(String message) {
    return new RefusedException(problem(message));
  }
}

package dev.docket.internal.transport.rpc;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Faults;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A response's {@code error}. Clients branch on the number and on the stable {@code code}. */
public record RpcError(
    int number, String message, @Nullable String code, @Nullable ObjectNode details) {
  public static final RpcError PARSE_ERROR = new RpcError(-32700, "Parse error", null, null);
  public static final RpcError INVALID_REQUEST =
      new RpcError(-32600, "Invalid Request", null, null);
  public static final RpcError METHOD_NOT_FOUND =
      new RpcError(-32601, "Method not found", null, null);
  public static final RpcError INVALID_PARAMS = new RpcError(-32602, "Invalid params", null, null);
  public static final RpcError SCHEMA_VIOLATION = INVALID_PARAMS.withCode("SCHEMA_VIOLATION");
  public static final RpcError INTERNAL_ERROR =
      new RpcError(-32603, "Internal error", "INTERNAL_ERROR", null);
  public static final RpcError DUPLICATE_REQUEST_ID =
      INVALID_REQUEST.withCode("DUPLICATE_REQUEST_ID");
  public static final RpcError SERVER_BUSY = domain("SERVER_BUSY", "Server busy", null);

  private static final int DOMAIN = -32000;

  public static RpcError domain(String code, String message, @Nullable ObjectNode details) {
    return new RpcError(DOMAIN, message, code, details);
  }

  /** The error for any failure. The cause of a fault is written only to the server's log. */
  public static RpcError of(Throwable failure) {
    return Faults.unwrap(failure) instanceof RpcException stated
        ? stated.error()
        : of(Faults.problem(failure));
  }

  /**
   * A problem keeps its code, message and details, except where the protocol has its own word for
   * it: a full queue is {@code SERVER_BUSY}.
   */
  public static RpcError of(Problem problem) {
    ObjectNode details = problem.details().isEmpty() ? null : Json.tree(problem.details());
    if (problem.is(ErrorCode.INTERNAL_ERROR)) {
      return INTERNAL_ERROR;
    }
    if (problem.is(ErrorCode.OVERLOADED)) {
      return SERVER_BUSY.withDetails(details);
    }
    if (problem.code().equals(SCHEMA_VIOLATION.code())) {
      return SCHEMA_VIOLATION.withDetails(details);
    }
    return domain(problem.code(), problem.message(), details);
  }

  private RpcError withCode(String code) {
    return new RpcError(number, message, code, details);
  }

  private RpcError withDetails(@Nullable ObjectNode details) {
    return new RpcError(number, message, code, details);
  }

  RpcError withReason(String reason) {
    return withDetails(Json.object().put("reason", reason));
  }

  public RpcException exception() {
    return new RpcException(this);
  }

  ObjectNode toJson() {
    ObjectNode error = Json.object().put("code", number).put("message", message);
    if (code != null) {
      ObjectNode data = error.putObject("data").put("code", code);
      if (details != null) {
        data.set("details", details);
      }
    }
    return error;
  }
}

package dev.docket.internal.web.http;

import dev.docket.error.ErrorCode;
import dev.docket.error.ErrorKind;
import dev.docket.error.Problem;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Faults;
import dev.docket.internal.transport.ErrorEnvelope;
import dev.docket.internal.transport.RateLimiter;
import dev.docket.value.Values;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.TypeMismatchException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.ErrorResponse;

/** Writes any failure as the error envelope, <code>{"error": …}</code>. */
public final class ErrorResponseWriter {
  private static final Logger LOG = LoggerFactory.getLogger(ErrorResponseWriter.class);

  private ErrorResponseWriter() {}

  public static void send(
      HttpServletRequest request, HttpServletResponse response, Throwable failure) {
    if (failure instanceof ErrorResponse framework
        && framework.getStatusCode().is4xxClientError()) {
      framework
          .getHeaders()
          .forEach((name, all) -> response.setHeader(name, String.join(", ", all)));
      send(request, response, problemForStatus(framework.getStatusCode().value()));
    } else if (failure instanceof TypeMismatchException mismatch) {
      String message = "The parameter '" + mismatch.getPropertyName() + "' has the wrong type.";
      send(request, response, ErrorCode.REQUEST_INVALID.problem(message));
    } else {
      send(request, response, Faults.problem(failure));
    }
  }

  public static void send(
      HttpServletRequest request, HttpServletResponse response, Problem problem) {
    if (response.isCommitted()) {
      return;
    }
    var envelope = ErrorEnvelope.of(problem, DocketHeaders.correlationId(request));
    Map<String, String> ids = envelope.error().metadata();
    LOG.debug(
        "errorId={} correlationId={} {}: {}",
        ids.get("errorId"),
        ids.get("correlationId"),
        problem.code(),
        problem.message());
    byte[] body = Json.bytes(envelope);
    response.resetBuffer();
    response.setStatus(problem.status());
    DocketHeaders.setSecurityHeaders(response);
    DocketHeaders.forStatus(problem.status()).forEach(response::setHeader);
    Long retryAfterMs = problem.details().integer(RateLimiter.RETRY_AFTER_MS);
    if (retryAfterMs != null && retryAfterMs > 0) {
      response.setHeader(HttpHeaders.RETRY_AFTER, Long.toString((retryAfterMs + 999) / 1_000));
    }
    response.setHeader(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE);
    response.setContentLength(body.length);
    try {
      response.getOutputStream().write(body);
    } catch (IOException disconnected) {
      LOG.debug("errorId={} was not delivered", ids.get("errorId"), disconnected);
    }
  }

  /**
   * The problem for a status that Spring or Tomcat chose. Their messages would reveal internals.
   */
  public static Problem problemForStatus(int status) {
    return switch (status) {
      case 400 ->
          ErrorCode.REQUEST_INVALID.problem(
              "The request is malformed: its URL, a parameter or a header is missing, invalid or too long.");
      case 404 -> ErrorCode.NOT_FOUND.problem("There is no such route.");
      case 405 ->
          validationProblem("METHOD_NOT_ALLOWED", status, "The route does not take this method.");
      case 413 -> ErrorCode.TOO_LARGE.problem("The request is too large.");
      case 500 -> ErrorCode.INTERNAL_ERROR.problem("Docket could not finish the request.");
      case 503 -> ErrorCode.OVERLOADED.problem("The server cannot take the request now.");
      default -> {
        HttpStatus named = HttpStatus.resolve(status);
        String reason = named == null ? "status " + status : named.getReasonPhrase();
        yield validationProblem(
            ErrorCode.REQUEST_INVALID.name(), status, "The request was refused: " + reason + ".");
      }
    };
  }

  private static Problem validationProblem(String code, int status, String message) {
    return new Problem(
        code,
        ErrorKind.VALIDATION,
        status,
        message,
        false,
        true,
        null,
        Values.EMPTY,
        Map.of(),
        List.of());
  }
}

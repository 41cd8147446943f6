package dev.docket.internal.transport;

import static java.util.Objects.requireNonNullElse;

import dev.docket.error.Problem;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The body with which a transport answers a refusal or a fault: <code>{"error": …}</code>. */
public record ErrorEnvelope(Problem error) {
  /**
   * Gives the problem an errorId and a correlationId, unless it has them.
   *
   * @param correlationId the request's, or null to use the errorId
   */
  public static ErrorEnvelope of(Problem problem, @Nullable String correlationId) {
    Map<String, String> known = problem.metadata();
    String errorId = known.getOrDefault("errorId", UUID.randomUUID().toString());
    String correlation =
        known.getOrDefault("correlationId", requireNonNullElse(correlationId, errorId));
    return new ErrorEnvelope(
        problem.withMetadata("errorId", errorId).withMetadata("correlationId", correlation));
  }
}

package dev.docket.simulation.checker;

import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** All that a round let its clients and its receiver see, and the log that it left. */
public record History(List<Call> calls, List<Attempt> attempts, List<Entry> log) {
  /** What a client can ask. */
  public enum Kind {
    EXECUTE,
    QUERY,
    DEPLOY,
    APPLY,
    GET,
    REBUILD
  }

  /**
   * One request and its answer, which is {@code {refused: code}} if there was nothing but an error.
   *
   * @param began and {@code ended} are ticks of one counter that all clients share
   */
  public record Call(
      long began,
      long ended,
      int node,
      Kind kind,
      String tenant,
      JsonNode request,
      JsonNode answer) {
    String refusal() {
      return answer.path("refused").asString("");
    }

    /** The request may have taken effect, and may yet. */
    boolean inDoubt() {
      return Set.of("STORE_UNAVAILABLE", "NO_ANSWER").contains(refusal());
    }

    String key() {
      return request.path("idempotencyKey").asString("");
    }
  }

  /** One delivery as the receiver saw it, and whether it accepted it. */
  public record Attempt(String slip, String effectId, boolean accepted) {}

  /** An entry of the log. */
  public record Entry(
      long position,
      String stream,
      String type,
      String tenant,
      JsonNode metadata,
      JsonNode payload) {}
}

package dev.docket.simulation.checker;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * All that the clients and the receiver saw while some new tenants were in use.
 *
 * @param began and {@code ended} are by the nodes' clock
 * @param logs by name, the entries since the history before. One is {@code main}
 */
public record History(
    List<String> tenants,
    Instant began,
    Instant ended,
    List<Call> calls,
    List<Attempt> attempts,
    Map<String, List<Entry>> logs) {
  /** What a client can ask. */
  public enum Kind {
    EXECUTE,
    QUERY,
    DEPLOY,
    APPLY,
    GET,
    REBUILD,
    MOVE
  }

  /**
   * One request and its answer, which is {@code {refused: code}} if there was nothing but an error.
   *
   * @param began and {@code ended} are ticks of one counter that all clients share
   * @param answeredAt by the nodes' clock
   */
  public record Call(
      long began,
      long ended,
      Instant answeredAt,
      int node,
      Kind kind,
      String tenant,
      JsonNode request,
      JsonNode answer) {
    String refusal() {
      return answer.path("refused").asString("");
    }

    /** The request may have taken effect, and may yet. */
    public boolean inDoubt() {
      return Set.of("STORE_UNAVAILABLE", "NO_ANSWER").contains(refusal());
    }

    /** The request has had no effect, for lack of room. */
    public boolean isTurnedAway() {
      return Set.of("OVERLOADED", "SERVER_BUSY").contains(refusal());
    }

    String key() {
      return request.path("idempotencyKey").asString("");
    }
  }

  /** One delivery as the receiver saw it, and whether it accepted it. */
  public record Attempt(String tenant, String slip, String effectId, boolean accepted) {}

  /** An entry of the log. */
  public record Entry(
      long position,
      String stream,
      String type,
      String tenant,
      String metadataText,
      String payloadText,
      String link) {
    private static final JsonMapper JSON = new JsonMapper();

    /** From a line of an export. */
    public static Entry of(JsonNode line) {
      return new Entry(
          line.get("position").asLong(),
          line.get("stream").asString(),
          line.get("type").asString(),
          line.get("tenant").asString(),
          line.get("metadata").toString(),
          line.path("payload").isObject() ? line.get("payload").toString() : "",
          line.get("link").asString());
    }

    /** Whether a move brought it from another log. */
    boolean isCopy() {
      return metadataText.contains("\"origin\"");
    }

    /** Whether its tenant has been taken out of this log. */
    boolean isRemoved() {
      return payloadText.isEmpty();
    }

    Entry withPayloadOf(Entry copy) {
      return new Entry(position, stream, type, tenant, metadataText, copy.payloadText, link);
    }

    JsonNode metadata() {
      return JSON.readTree(metadataText);
    }

    JsonNode payload() {
      return JSON.readTree(payloadText);
    }

    boolean endsUnit() {
      return metadata().path("left").asInt(0) == 0;
    }
  }
}

package dev.docket.cli.load;

import dev.docket.cli.Client;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.json.Json;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends rows as {@code create} commands, many to a request. */
final class Requests {
  static final int ROWS = 250;

  /** Keeps a request of several rows within the server's limits on characters and tokens. */
  private static final int MAX_BYTES = 400_000;

  private static final int MAX_ATTEMPTS = 5;
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Client client;
  private final Destination destination;
  private final Spool spool;
  private final String run = UUID.randomUUID().toString();

  /**
   * The server's objection to a request.
   *
   * @param index of the row at fault, in the spool
   */
  record Refusal(int index, JsonNode error) {
    boolean is(ErrorCode code) {
      return error.path("code").asString().equals(code.name());
    }

    /** Whether fewer rows at once might pass. */
    boolean isForSize() {
      return is(ErrorCode.BUDGET_EXCEEDED) || is(ErrorCode.TOO_LARGE);
    }

    boolean isIdTaken(String entity) {
      return is(ErrorCode.UNIQUE_VIOLATION)
          && error.path("token").asString("").equals(entity)
          && error.at("/details/fields/0/field").asString("").equals(Columns.ID);
    }
  }

  Requests(Client client, Destination destination, Spool spool) {
    this.client = client;
    this.destination = destination;
    this.spool = spool;
  }

  boolean fit(int[] rows) {
    return rows.length == 1 || Arrays.stream(rows).mapToLong(spool::bytes).sum() <= MAX_BYTES;
  }

  Optional<Refusal> preflight(int[] rows) {
    return send("/actions/preflight", request(rows), rows);
  }

  /** All rows or none. The records of one run share a correlation id. */
  Optional<Refusal> execute(int[] rows) {
    ObjectNode request = request(rows).put("idempotencyKey", UUID.randomUUID().toString());
    request.putObject("lineage").put("correlationId", run);
    return send("/actions/execute", request, rows);
  }

  static List<int[]> halves(int[] rows) {
    return List.of(
        Arrays.copyOf(rows, rows.length / 2),
        Arrays.copyOfRange(rows, rows.length / 2, rows.length));
  }

  static List<int[]> batches(int[] rows) {
    return IntStream.iterate(0, start -> start < rows.length, start -> start + ROWS)
        .mapToObj(start -> Arrays.copyOfRange(rows, start, Math.min(rows.length, start + ROWS)))
        .toList();
  }

  private ObjectNode request(int[] rows) {
    ObjectNode request = Json.object().put("source", "load");
    ArrayNode commands = request.putArray("commands");
    for (int index : rows) {
      Spool.Entry entry = spool.get(index);
      commands
          .addObject()
          .put("action", destination.create().path("action").asString())
          .put("id", entry.id())
          .set("payload", entry.payload());
    }
    return request;
  }

  private Optional<Refusal> send(String path, ObjectNode request, int[] rows) {
    Client.Reply reply = client.send("POST", path, request);
    for (int attempt = 1; reply.status() == 503 && attempt < MAX_ATTEMPTS; attempt++) {
      LockSupport.parkNanos(PAUSE.toNanos());
      reply = client.send("POST", path, request);
    }
    JsonNode error = reply.body().path("error");
    if (error.isMissingNode()) {
      reply.orElseThrow();
      return Optional.empty();
    }
    var refusal = new Refusal(rows[error.at("/details/command").asInt(0)], error);
    if (!refusal.isForSize()
        && (error.at("/details/command").isMissingNode() || lacksRole(reply.body()))) {
      throw new RefusedException(Json.MAPPER.treeToValue(error, Problem.class));
    }
    return Optional.of(refusal);
  }

  /** That is no row's fault. */
  private static boolean lacksRole(JsonNode plan) {
    JsonNode first = plan.at("/explanation/checks/0");
    return first.path("stage").asString("").equals("roles") && !first.path("passed").asBoolean();
  }
}

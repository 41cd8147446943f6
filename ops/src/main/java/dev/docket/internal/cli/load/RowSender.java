package dev.docket.internal.cli.load;

import dev.docket.action.GetOrigins;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.load.RowResults.Outcome;
import dev.docket.internal.cli.load.RowResults.RowResult;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends the rows of {@code load --action}, each as a request of its own under its key. */
final class RowSender {
  /** A preflight stops at a refusal and is sent again without that row, so it is kept short. */
  private static final int PREFLIGHT_ROWS = 50;

  private final ServerClient client;
  private final ActionRows rows;
  private final LoadTarget target;
  private final RowSpool spool;
  private final List<@Nullable String> ids;
  private final String run = UUID.randomUUID().toString();

  RowSender(ServerClient client, ActionRows rows, RowSpool spool, List<@Nullable String> ids) {
    this.client = client;
    this.rows = rows;
    this.target = rows.source().target();
    this.spool = spool;
    this.ids = ids;
  }

  RowResult execute(int index) {
    if (namesNothing(index)) {
      return unnamed(index);
    }
    ServerClient.Reply reply = client.send("POST", "/actions/execute", keyedRequest(index));
    JsonNode record = reply.body();
    Problem error = refusal(reply);
    if (error == null ? record.path("deduped").asBoolean() : isSameRequest(error)) {
      return repeat(index, false);
    }
    return result(index, record.at("/results/0"), record.path("recordId").stringValue(null), error);
  }

  /** The result of a row whose key is used. A comparison refuses it if the command was another. */
  RowResult repeat(int index, boolean compare) {
    Problem error =
        compare && !namesNothing(index)
            ? refusal(client.send("POST", "/actions/preflight", keyedRequest(index)))
            : null;
    if (error != null && !isSameRequest(error)) {
      return result(index, Json.object(), null, error);
    }
    RowSpool.Entry entry = spool.get(index);
    return new RowResult(
        entry.row(), entry.line(), ids.get(index), Outcome.REPEATED, null, null, null);
  }

  /**
   * Foretells the rows' results. A preflight sees only its own rows, so those of one instance go
   * together, in the file's order.
   */
  Map<Integer, RowResult> preflight(IntStream pending, ProgressListener progress) {
    Map<Integer, RowResult> results = new HashMap<>();
    Map<Object, List<Integer>> byInstance = new LinkedHashMap<>();
    pending.forEach(
        index -> {
          if (namesNothing(index)) {
            results.put(index, unnamed(index));
          } else {
            byInstance
                .computeIfAbsent(
                    Objects.<Object>requireNonNullElse(ids.get(index), index),
                    id -> new ArrayList<>())
                .add(index);
          }
        });
    List<Integer> batch = new ArrayList<>();
    for (List<Integer> group : byInstance.values()) {
      if (batch.size() + group.size() > PREFLIGHT_ROWS) {
        preflight(batch, results);
        batch.clear();
        progress.reached(results.size(), spool.size());
      }
      batch.addAll(group);
    }
    preflight(batch, results);
    return results;
  }

  private void preflight(List<Integer> batch, Map<Integer, RowResult> results) {
    List<Integer> left = new ArrayList<>(new TreeSet<>(batch));
    while (!left.isEmpty()) {
      ServerClient.Reply reply =
          fits(left)
              ? client.send("POST", "/actions/preflight", request(left).put("atomicity", "command"))
              : null;
      Problem error = reply == null ? null : refusal(reply);
      if (reply == null || (error != null && left.size() > 1 && BatchSender.isForSize(error))) {
        preflight(left.subList(0, left.size() / 2), results);
        preflight(left.subList(left.size() / 2, left.size()), results);
        return;
      }
      if (error == null) {
        for (int place = 0; place < left.size(); place++) {
          results.put(
              left.get(place),
              result(left.get(place), reply.body().path("results").path(place), null, null));
        }
        return;
      }
      int refused = left.remove(error.command().orElse(0));
      results.put(refused, result(refused, Json.object(), null, error));
    }
  }

  private boolean fits(List<Integer> batch) {
    return batch.size() <= PreparedRequest.MAX_COMMANDS
        && BatchSender.fit(spool, batch.stream().mapToInt(index -> index).toArray());
  }

  /** Null if nothing was refused. A failure that is not about the row is thrown. */
  private static @Nullable Problem refusal(ServerClient.Reply reply) {
    Problem error = reply.problem().orElse(null);
    if (error == null) {
      reply.orElseThrow();
      return null;
    }
    if (error.is(ErrorCode.IDEMPOTENCY_REUSE) && !isSameRequest(error)) {
      return error.withMessage("A row with this key and other values was applied.");
    }
    if (error.details().containsKey("command")
        || error.is(ErrorCode.IDEMPOTENCY_REUSE)
        || error.is(ErrorCode.REQUEST_INVALID)
        || BatchSender.isForSize(error)) {
      return error;
    }
    throw new RefusedException(error);
  }

  private static boolean isSameRequest(Problem error) {
    return error.is(ErrorCode.IDEMPOTENCY_REUSE) && error.details().containsKey("sameRequest");
  }

  private ObjectNode keyedRequest(int index) {
    ObjectNode request = request(List.of(index)).put("idempotencyKey", spool.get(index).id());
    request.putObject("lineage").put("correlationId", run).put("causationId", rows.fingerprint());
    return request;
  }

  private ObjectNode request(List<Integer> batch) {
    ObjectNode request = Json.object().put("source", GetOrigins.LOAD);
    for (int index : batch) {
      ObjectNode payload = spool.get(index).payload();
      if (!target.takes(rows.namedBy())) {
        payload.remove(rows.namedBy());
      }
      request
          .withArrayProperty("commands")
          .addObject()
          .put("action", target.action().action())
          .put("id", ids.get(index))
          .set("payload", payload);
    }
    return request;
  }

  private boolean namesNothing(int index) {
    return ids.get(index) == null && !target.creates();
  }

  private RowResult unnamed(int index) {
    JsonNode name = spool.get(index).payload().path(rows.namedBy());
    String label = target.entity().label();
    String message =
        InstanceNames.isGiven(name)
            ? "No %s that you can see has the %s %s."
                .formatted(label, rows.namedBy(), LoadReport.quote(name.asString()))
            : "The row names no " + label + ".";
    return result(index, Json.object(), null, ErrorCode.NOT_FOUND.problem(message));
  }

  private RowResult result(
      int index, JsonNode answer, @Nullable String recordId, @Nullable Problem error) {
    RowSpool.Entry entry = spool.get(index);
    String id = recordId != null && error == null ? answer.path("id").asString() : ids.get(index);
    return new RowResult(
        entry.row(),
        entry.line(),
        id,
        error == null ? Outcome.APPLIED : Outcome.REFUSED,
        recordId,
        answer.get("output"),
        error);
  }
}

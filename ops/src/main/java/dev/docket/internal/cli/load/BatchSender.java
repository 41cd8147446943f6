package dev.docket.internal.cli.load;

import static java.util.Objects.requireNonNull;

import dev.docket.action.GetOrigins;
import dev.docket.discovery.ActionEntry;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends rows in batches of {@code create} or {@code import} commands. Each is followed by the
 * updates that set the deferred refs to it.
 */
final class BatchSender {
  static final int ROWS = 250;

  /** Keeps a request of several rows within the server's limits on characters and tokens. */
  private static final int MAX_BYTES = 400_000;

  private final ServerClient client;
  private final RowSpool spool;
  private final RowDependencies dependencies;
  private final ExistingRows existingRows;
  private final List<String> fingerprints;
  private final String run;

  /**
   * The server's refusal of a request.
   *
   * @param index the spool index of the refused row
   * @param cause the row that was being created, which is another row if a deferred ref was refused
   */
  record Refusal(int index, int cause, Problem error) {

    /** Whether fewer rows at once might pass. */
    boolean isForSize() {
      return BatchSender.isForSize(error);
    }
  }

  /** A command, the row that it writes, and the row whose creation it is part of. */
  private record Command(ObjectNode json, int index, int cause) {}

  /** A request that is ready to go. */
  interface Request {
    Optional<Refusal> send();
  }

  BatchSender(
      ServerClient client,
      RowSpool spool,
      RowDependencies dependencies,
      ExistingRows existingRows,
      List<String> fingerprints,
      String run) {
    this.client = client;
    this.spool = spool;
    this.dependencies = dependencies;
    this.existingRows = existingRows;
    this.fingerprints = fingerprints;
    this.run = run;
  }

  static boolean isForSize(Problem error) {
    return error.is(ErrorCode.BUDGET_EXCEEDED) || error.is(ErrorCode.TOO_LARGE);
  }

  boolean fit(int[] rows) {
    return fit(spool, rows);
  }

  static boolean fit(RowSpool spool, int[] rows) {
    return rows.length == 1 || Arrays.stream(rows).mapToLong(spool::bytes).sum() <= MAX_BYTES;
  }

  Optional<Refusal> preflight(int[] rows) {
    return prepare("/actions/preflight", Json.object(), rows).send();
  }

  /**
   * The request that creates all the rows, which are of one component, or none. The records of one
   * run share a correlation id, and name their source by its fingerprint.
   */
  Request creation(int[] rows) {
    ObjectNode request = Json.object().put("idempotencyKey", UUID.randomUUID().toString());
    String file = fingerprints.get(spool.table(rows[0]).component());
    request.putObject("lineage").put("correlationId", run).put("causationId", file);
    return prepare("/actions/execute", request, rows);
  }

  static List<int[]> halves(int[] rows) {
    return List.of(
        Arrays.copyOf(rows, rows.length / 2),
        Arrays.copyOfRange(rows, rows.length / 2, rows.length));
  }

  static List<int[]> batches(int[] rows) {
    return batches(rows, ROWS);
  }

  static List<int[]> batches(int[] rows, int size) {
    return IntStream.iterate(0, start -> start < rows.length, start -> start + size)
        .mapToObj(start -> Arrays.copyOfRange(rows, start, Math.min(rows.length, start + size)))
        .toList();
  }

  private List<Command> commands(int[] rows) {
    List<Command> commands = new ArrayList<>();
    for (int index : rows) {
      RowSpool.Entry entry = spool.get(index);
      LoadTarget loadTarget = spool.table(index).target();
      List<String> cleared = loadTarget.clearedLater(entry);
      for (RowDependencies.DeferredRef ref : dependencies.deferredBy(index)) {
        if (!existingRows.has(ref.target())) {
          entry.payload().putNull(ref.input());
        }
      }
      commands.add(
          new Command(command(loadTarget.action(), entry.id(), entry.payload()), index, index));
      if (!cleared.isEmpty()) {
        ObjectNode nulls = entry.payload().deepCopy().retain(cleared);
        commands.add(new Command(update(index, nulls), index, index));
      }
      for (RowDependencies.DeferredRef ref : dependencies.deferredUntil(index)) {
        if (existingRows.takesRefs(ref.source())) {
          ObjectNode payload = Json.object().put(ref.input(), entry.id());
          commands.add(new Command(update(ref.source(), payload), ref.source(), index));
        }
      }
    }
    return commands;
  }

  private static ObjectNode command(ActionEntry action, String id, ObjectNode payload) {
    return Json.object().put("action", action.action()).put("id", id).set("payload", payload);
  }

  /** Only inputs that the caller may update are ever cleared or deferred. */
  private ObjectNode update(int index, ObjectNode payload) {
    ActionEntry update = requireNonNull(spool.table(index).target().update());
    return command(update, spool.get(index).id(), payload);
  }

  private Request prepare(String path, ObjectNode request, int[] rows) {
    List<Command> commands = commands(rows);
    ArrayNode sent = request.put("source", GetOrigins.LOAD).putArray("commands");
    commands.forEach(command -> sent.add(command.json()));
    byte[] body = Json.bytes(request);
    return () -> refusalIn(client.send("POST", path, body), commands);
  }

  private static Optional<Refusal> refusalIn(ServerClient.Reply reply, List<Command> commands) {
    Problem error = reply.problem().orElse(null);
    if (error == null) {
      reply.orElseThrow();
      return Optional.empty();
    }
    Command refused = commands.get(error.command().orElse(0));
    var refusal = new Refusal(refused.index(), refused.cause(), error);
    if (!refusal.isForSize() && !error.details().containsKey("command")) {
      throw new RefusedException(error);
    }
    return Optional.of(refusal);
  }
}

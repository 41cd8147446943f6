package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/**
 * Takes from the log only the order of requests, and runs them one at a time through the model.
 * Each must have been sent, must be there once, and must have come out as the model says.
 */
final class SerialOrder {
  /** The world after each unit of work, by the unit's last position. */
  final NavigableMap<Long, ModelState> modelStates = new TreeMap<>(Map.of(0L, new ModelState()));

  /** By {@code source}, which is unique to a call, what each call that is in the log came to. */
  final Map<String, ModelState.Record> executed = new HashMap<>();

  /** By key, where each graph and program was admitted. */
  final Map<String, Long> admitted = new HashMap<>();

  /** By slip, whether each payment returned as a success. */
  final Map<String, Boolean> returned = new HashMap<>();

  private final Map<String, Call> sent = new HashMap<>();
  private ModelState modelState;
  private long position;

  SerialOrder(History history) {
    history
        .calls()
        .forEach(
            call ->
                sent.put(
                    call.kind() == Kind.EXECUTE
                        ? call.request().path("source").asString()
                        : call.key(),
                    call));
    Map<String, Entry> unit = new HashMap<>();
    for (Entry entry : history.log()) {
      HistoryViolation.unless(entry.position() == ++position, "The log has a gap", entry);
      unit.put(entry.type(), entry);
      if (entry.metadata().path("left").asInt(0) == 0) {
        take(unit);
        unit.clear();
      }
    }
    HistoryViolation.unless(unit.isEmpty(), "The log ends inside a unit of work", unit);
  }

  private void take(Map<String, Entry> unit) {
    modelState = modelStates.lastEntry().getValue().copy();
    if (unit.containsKey("action.seed")) {
      act(unit.get("action.seed"), unit.get("action.journal").payload());
    } else if (unit.containsKey("deployment.receipt")) {
      JsonNode request = admit(unit.get("deployment.receipt"), modelState.programs);
      modelState.limit = request.path("limit").asInt();
      modelState.capped = request.path("capped").asBoolean();
      HistoryViolation.unless(
          !(modelState.capped && modelState.exceedsCap()),
          "A program was deployed over data that breaks it",
          request);
    } else if (unit.containsKey("cluster.receipt")) {
      Entry receipt = unit.get("cluster.receipt");
      List<String> graphs = new ArrayList<>(modelState.graphs(receipt.tenant()));
      admit(receipt, graphs);
      modelState.graphs.put(receipt.tenant(), graphs);
    }
    modelStates.put(position, modelState);
  }

  private JsonNode admit(Entry receipt, List<String> generations) {
    String key = receipt.payload().path("key").asString();
    HistoryViolation.unless(
        sent.containsKey(key), "Something was admitted that nobody sent", receipt);
    HistoryViolation.unless(
        admitted.put(key, position) == null, "A key was admitted twice", receipt);
    JsonNode request = sent.get(key).request();
    HistoryViolation.unless(
        request.path("ifGeneration").asInt(generations.size()) == generations.size(),
        "ifGeneration did not hold",
        request,
        receipt);
    generations.add(key);
    return request;
  }

  private void act(Entry seed, JsonNode journal) {
    String source = seed.payload().path("source").asString();
    String id = seed.stream().substring(seed.stream().lastIndexOf('/') + 1);
    Instant now = Instant.parse(seed.payload().path("at").asString());
    boolean returns = source.startsWith("effect:");
    HistoryViolation.unless(
        returns || sent.containsKey(source), "The log holds a request that nobody sent", seed);
    JsonNode request = returns ? seed.payload().path("request") : sent.get(source).request();
    HistoryViolation.unless(
        !executed.containsKey(source),
        "A request was applied twice",
        request,
        executed.get(source),
        seed);
    if (returns) {
      takeReturn(seed, request.at("/commands/0"), now);
    }
    List<String> slot = List.of(seed.tenant(), request.path("idempotencyKey").asString(""));
    ModelState.Record earlier = modelState.records.get(slot);
    HistoryViolation.unless(
        earlier == null
            || (earlier.isResumedBy(request)
                && earlier.id().equals(id)
                && earlier.commands().equals(request.path("commands"))),
        "A key was used twice",
        earlier,
        request);
    List<Long> before = earlier == null ? List.of() : earlier.versions();
    ModelState.Record record =
        modelState.execute(
            seed.tenant(), request, now, new ModelState.Record(id, position, null, "", "", before));
    HistoryViolation.unless(
        journal.path("status").asString().equals(record.status())
            && journal.at("/error/code").asString("").equals(record.code())
            && ModelState.Record.versionsIn(journal)
                .equals(record.versions().subList(before.size(), record.versions().size())),
        "A decision does not follow from those before it",
        "model: " + record,
        "log: " + journal);
    executed.put(source, record);
    if (request.has("idempotencyKey") && !record.versions().isEmpty()) {
      modelState.records.put(slot, record);
    }
  }

  /** A return is spent whether or not its action then commits. */
  private void takeReturn(Entry seed, JsonNode command, Instant now) {
    TenantModel model = modelState.model(seed.tenant()).copy();
    modelState.model.put(seed.tenant(), model);
    String slip = command.at("/payload/slip").asString();
    String action = command.path("action").asString();
    if (action.endsWith("expire")) {
      TenantModel.Timer timer = model.timers.remove(slip);
      HistoryViolation.unless(
          timer != null && !now.isBefore(timer.due()),
          "A timer fired early, twice or after its cancellation",
          timer,
          seed);
    } else {
      HistoryViolation.unless(
          model.payments.remove(slip), "An effect returned twice, or was never planned", seed);
      returned.put(slip, action.endsWith("settle"));
    }
  }
}

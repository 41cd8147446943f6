package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/**
 * Takes from the log only the order of one tenant's requests, and runs them one at a time through
 * the model. Each must have been sent, must be there once, and must have come out as the model
 * says.
 */
final class SerialOrder {
  /** The state after each of the log's units of work, by the unit's last position. */
  final NavigableMap<Long, ModelState> modelStates = new TreeMap<>();

  /** The turns that the schedule gave, in order. */
  final List<Turn> turns = new ArrayList<>();

  /** By {@code source}, which is unique to a call, what each call that is in the log came to. */
  final Map<String, ModelState.Record> executed = new HashMap<>();

  /** By slip, whether each payment returned as a success. */
  final Map<String, Boolean> returned = new HashMap<>();

  /** The ids of the records whose name the log no longer has. */
  final Set<String> redacted = new HashSet<>();

  private final Map<String, Call> sent = new HashMap<>();
  private final List<Program> programs;
  private ModelState modelState = new ModelState();
  private long position;

  /** A request of the schedule's, and the state that it met. */
  record Turn(Instant firing, String account, Instant at, TenantModel before) {}

  /**
   * @param programs of all generations so far
   */
  SerialOrder(TenantLog log, List<Call> calls, List<Program> programs) {
    this.programs = programs;
    for (Call call : calls) {
      sent.put(
          call.kind() == Kind.EXECUTE ? call.request().path("source").asString() : call.key(),
          call);
    }
    modelState.programs = programs.subList(0, log.firstGeneration());
    modelStates.put(log.start(), modelState);
    for (Unit unit : log.units()) {
      position = unit.end();
      take(unit, log.tenant());
      modelStates.put(position, modelState);
    }
  }

  private void take(Unit unit, String tenant) {
    if (unit.has("deployment.journal", "")) {
      modelState = modelState.copy();
      modelState.deploy(programs.subList(0, modelState.programs.size() + 1));
      HistoryViolation.unless(
          !(modelState.program().capped() && modelState.model.exceedsCap()),
          "A program was deployed over data that breaks it",
          modelState.program());
    } else if (unit.has("action.seed", tenant)) {
      modelState = modelState.copy();
      act(unit.get("action.seed"), unit.get("action.journal").payload());
    } else if (unit.has("cluster.receipt", tenant)) {
      modelState = modelState.copy();
      Entry receipt = unit.get("cluster.receipt");
      modelState.graphs.add(admitted(receipt, sent, modelState.graphs).key());
    }
  }

  /** The call that a graph's or a program's receipt answers, given the keys of those before. */
  static Call admitted(Entry receipt, Map<String, Call> sent, List<String> generations) {
    String key = receipt.payload().path("key").asString();
    HistoryViolation.unless(
        sent.containsKey(key), "Something was admitted that nobody sent", receipt);
    HistoryViolation.unless(!generations.contains(key), "A key was admitted twice", receipt);
    JsonNode request = sent.get(key).request();
    HistoryViolation.unless(
        request.path("ifGeneration").asInt(generations.size()) == generations.size(),
        "ifGeneration did not hold",
        request,
        receipt);
    return sent.get(key);
  }

  private void act(Entry seed, JsonNode journal) {
    JsonNode given = seed.payload();
    String source = given.path("source").asString();
    String id = seed.stream().substring(seed.stream().lastIndexOf('/') + 1);
    Instant now = Instant.parse(given.path("at").asString());
    boolean returns = source.startsWith("effect:");
    boolean scheduled = source.startsWith("schedule:");
    HistoryViolation.unless(
        returns || scheduled || sent.containsKey(source),
        "The log holds a request that nobody sent",
        seed);
    JsonNode request = returns || scheduled ? given.path("request") : sent.get(source).request();
    HistoryViolation.unless(
        scheduled || !executed.containsKey(source),
        "A request was applied twice",
        request,
        executed.get(source),
        seed);
    HistoryViolation.unless(
        given.path("generation").asInt() == modelState.programs.size(),
        "A request ran under a program that was not in force",
        seed);
    JsonNode command = request.at("/commands/0");
    if (returns) {
      takeReturn(seed, command, now);
    } else if (scheduled) {
      Instant firing = Instant.parse(command.at("/payload/firing").asString());
      turns.add(new Turn(firing, command.path("id").asString(), now, modelState.model));
    }
    String slot = request.path("idempotencyKey").asString("");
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
        modelState.execute(request, now, new ModelState.Record(id, position, null, "", "", before));
    HistoryViolation.unless(
        journal.path("status").asString().equals(record.status())
            && journal.at("/error/code").asString("").equals(record.code())
            && ModelState.Record.versionsIn(journal)
                .equals(record.versions().subList(before.size(), record.versions().size())),
        "A decision does not follow from those before it",
        "model: " + record,
        "log: " + journal);
    executed.put(source, record);
    if (given.at("/request/commands/0/payload/holder").isNull()) {
      redacted.add(id);
    }
    if (request.has("idempotencyKey") && !record.versions().isEmpty()) {
      modelState.records.put(slot, record);
    }
  }

  /** A return is spent whether or not its action then commits. */
  private void takeReturn(Entry seed, JsonNode command, Instant now) {
    TenantModel model = modelState.model;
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

package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Kind;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * Checks that one tenant's calls are strictly serializable. Every answer must be true at some point
 * of the serial order, and that point may not lie before the point of any call that had ended when
 * this one began. Each call is given the earliest valid point, which leaves the most room for later
 * calls.
 */
final class SerializabilityChecker {
  private final SerialOrder order;
  private final boolean anyExceededCap;
  private final Set<String> firstAnswers = new HashSet<>();

  private record Placed(long ended, long point) {}

  /**
   * @param anyExceededCap whether any tenant ever did, which may refuse a deployment
   */
  SerializabilityChecker(SerialOrder order, boolean anyExceededCap) {
    this.order = order;
    this.anyExceededCap = anyExceededCap;
  }

  void check(List<Call> calls) {
    var open = new PriorityQueue<>(Comparator.comparingLong(Placed::ended));
    long floor = 0;
    for (Call call : calls.stream().sorted(Comparator.comparingLong(Call::began)).toList()) {
      while (!open.isEmpty() && open.peek().ended() < call.began()) {
        floor = Math.max(floor, open.poll().point());
      }
      open.add(new Placed(call.ended(), place(call, floor)));
    }
  }

  private long place(Call call, long floor) {
    ModelState.Record own = order.executed.get(call.request().path("source").asString(""));
    if (own != null) {
      HistoryViolation.unless(
          own.position() > floor,
          "A request took effect before one that had ended at " + floor,
          call,
          own);
      HistoryViolation.unless(
          call.inDoubt() || (own.isShownBy(call.answer()) && !isRepeat(call)),
          "An answer differs from its record",
          call,
          own);
      return call.inDoubt() ? 0 : own.position();
    }
    if (call.inDoubt() || call.isTurnedAway()) {
      return 0;
    }
    return switch (call.kind()) {
      case EXECUTE -> placeRepeat(call, floor);
      case QUERY -> placeQuery(call, floor);
      case DEPLOY -> placeAdmission(call, floor, ModelState::programKeys);
      case APPLY -> placeAdmission(call, floor, modelState -> modelState.graphs);
      case GET -> earliest(call, floor, modelState -> showsCluster(call, modelState.graphs));
      case REBUILD, MOVE -> earliest(call, floor, modelState -> call.refusal().isEmpty());
    };
  }

  /** A call that is not in the log can only have been answered from its key's record. */
  private long placeRepeat(Call call, long floor) {
    HistoryViolation.unless(
        isRepeat(call) || !call.refusal().isEmpty(),
        "An acknowledged request is not in the log",
        call);
    return earliest(
        call,
        floor,
        modelState -> {
          ModelState.Record record = modelState.records.get(call.key());
          return record != null
              && (record.commands().equals(call.request().path("commands"))
                      || (isRepeat(call) && differsOnlyInErasedName(call, record, modelState))
                  ? record.isShownBy(call.answer()) && !record.isResumedBy(call.request())
                  : call.refusal().equals("IDEMPOTENCY_REUSE"));
        });
  }

  /** An erased name cannot be compared, so a request that agrees with the rest is a retry. */
  private boolean differsOnlyInErasedName(Call call, ModelState.Record record, ModelState state) {
    if (!order.redacted.contains(record.id())) {
      return false;
    }
    String account = record.commands().at("/0/id").asString();
    return state.model.wasErased(order.modelStates.get(record.position()).model.poolOf(account))
        && withoutName(record.commands()).equals(withoutName(call.request().path("commands")));
  }

  private static JsonNode withoutName(JsonNode commands) {
    JsonNode copy = commands.deepCopy();
    copy.get(0).withObjectProperty("payload").remove("holder");
    return copy;
  }

  private long placeQuery(Call call, long floor) {
    HistoryViolation.unless(call.refusal().isEmpty(), "A query was refused", call);
    long position = call.answer().path("position").asLong();
    HistoryViolation.unless(position >= floor, "A query missed what had ended at " + floor, call);
    HistoryViolation.unless(
        order.modelStates.containsKey(position),
        "A query saw part of a unit of work, or one that was lost",
        call);
    String entity = call.request().path("entity").asString();
    Set<String> rows = order.modelStates.get(position).model.rows(entity);
    Set<String> shown = TenantModel.shown(entity, call.answer().path("rows"));
    HistoryViolation.unless(
        shown.equals(rows) && call.answer().path("total").asInt() == rows.size(),
        "A query's rows are not those of position " + position,
        "model: " + rows,
        "shown: " + shown);
    return position;
  }

  private long placeAdmission(
      Call call, long floor, Function<ModelState, List<String>> generations) {
    if (!call.refusal().isEmpty()) {
      long point = earliest(call, floor, state -> justifies(generations.apply(state), call));
      return call.kind() == Kind.DEPLOY ? 0 : point; // Another log may have refused it.
    }
    long point =
        earliest(
            call,
            floor,
            modelState ->
                generations.apply(modelState).indexOf(call.key()) + 1
                    == call.answer().path("generation").asInt());
    HistoryViolation.unless(
        isRepeat(call) || (point > floor && firstAnswers.add(call.key())),
        "A repeat was answered as new",
        call);
    return point;
  }

  private boolean justifies(List<String> generations, Call call) {
    return !generations.contains(call.key())
        && switch (call.refusal()) {
          case "GENERATION_CONFLICT" ->
              call.request().path("ifGeneration").asInt(generations.size()) != generations.size();
          case "BLUEPRINT_INVALID" -> call.request().path("capped").asBoolean() && anyExceededCap;
          default -> false;
        };
  }

  /** A graph's root is named for its key. */
  private static boolean showsCluster(Call call, List<String> graphs) {
    return call.refusal().isEmpty()
        && call.answer().at("/status/observedGeneration").asInt(0) == graphs.size()
        && (graphs.isEmpty()
            || call.answer()
                .at("/spec/root/name")
                .asString()
                .equals(graphs.get(graphs.size() - 1)));
  }

  private long earliest(Call call, long floor, Predicate<ModelState> isTrue) {
    return order.modelStates.tailMap(floor, true).entrySet().stream()
        .filter(point -> isTrue.test(point.getValue()))
        .findFirst()
        .orElseThrow(
            () ->
                new HistoryViolation(
                    "Nothing at or after position " + floor + " justifies an answer", call))
        .getKey();
  }

  private static boolean isRepeat(Call call) {
    return call.answer().path("deduped").asBoolean(false);
  }
}

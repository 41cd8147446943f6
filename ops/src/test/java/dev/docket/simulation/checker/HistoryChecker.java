package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks the histories of one set of logs, in order. Tenants share only the program, so each is
 * checked by itself, along with the deployments.
 */
public final class HistoryChecker {
  private final Map<String, LogSegment> logs = new LinkedHashMap<>();
  private final Map<String, Call> deployments = new HashMap<>();
  private final List<Program> programs = new ArrayList<>();

  /**
   * Throws a {@link HistoryViolation} if it is wrong. It must end with all background work done.
   */
  public void check(History history) {
    history.calls().stream()
        .filter(call -> call.kind() == Kind.DEPLOY)
        .forEach(call -> deployments.put(call.key(), call));
    history
        .logs()
        .forEach(
            (name, entries) ->
                logs.put(name, logs.getOrDefault(name, LogSegment.NONE).next(entries)));
    logs.get("main").deployments().forEach(this::takeDeployment);
    logs.values().forEach(this::checkGenerations);

    Map<TenantLog, SerialOrder> orders = new LinkedHashMap<>();
    for (String tenant : history.tenants()) {
      TenantLog log = TenantLog.of(tenant, logs);
      orders.put(log, new SerialOrder(log, callsOf(tenant, history), List.copyOf(programs)));
    }
    boolean anyExceededCap =
        orders.values().stream()
            .flatMap(order -> order.modelStates.values().stream())
            .anyMatch(state -> state.model.exceedsCap());
    List<Entry> stored = history.logs().values().stream().flatMap(List::stream).toList();
    orders.forEach(
        (log, order) -> {
          List<Call> calls = callsOf(log.tenant(), history);
          new SerializabilityChecker(order, anyExceededCap).check(calls);
          EffectChecker.check(
              order,
              history.attempts().stream()
                  .filter(attempt -> attempt.tenant().equals(log.tenant()))
                  .toList());
          checkLastMove(log, calls);
          ScheduleChecker.check(order, calls, history.began(), history.ended());
          new ErasureChecker(log, calls, order).check(stored);
        });
  }

  /** The newest. */
  public Program program() {
    return programs.get(programs.size() - 1);
  }

  private void takeDeployment(Unit unit) {
    List<String> earlier = programs.stream().map(Program::key).toList();
    Call call = SerialOrder.admitted(unit.get("deployment.receipt"), deployments, earlier);
    programs.add(Program.of(call.request()));
  }

  /** A program is named for its key. */
  private void checkGenerations(LogSegment log) {
    int generation = log.firstGeneration();
    for (Unit unit : log.deployments()) {
      String key = unit.get("deployment.journal").payload().at("/blueprint/blueprint").asString();
      HistoryViolation.unless(
          generation < programs.size() && programs.get(generation++).key().equals(key),
          "A log has a program that main lacks",
          key);
    }
  }

  /** A move that no other overlaps or follows says where the tenant ends. */
  private static void checkLastMove(TenantLog log, List<Call> calls) {
    List<Call> moves = calls.stream().filter(call -> call.kind() == Kind.MOVE).toList();
    for (Call move : moves) {
      HistoryViolation.unless(
          !move.refusal().isEmpty()
              || moves.stream()
                  .anyMatch(other -> !other.equals(move) && other.ended() > move.began())
              || move.request().path("to").asString().equals(log.holder()),
          "An acknowledged move left its tenant elsewhere",
          move);
    }
  }

  private static List<Call> callsOf(String tenant, History history) {
    return history.calls().stream()
        .filter(call -> call.tenant().equals(tenant) || call.kind() == Kind.DEPLOY)
        .toList();
  }
}

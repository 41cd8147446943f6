package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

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
            (name, entries) -> {
              logs.put(name, logs.getOrDefault(name, LogSegment.NONE).next(entries));
              takeDeployments(logs.get(name));
            });

    Map<TenantLog, SerialOrder> orders = new LinkedHashMap<>();
    for (String tenant : history.tenants()) {
      TenantLog log = TenantLog.of(tenant, logs.values());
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
          ScheduleChecker.check(order, history.began(), history.ended());
          new ErasureChecker(log, calls, order).check(stored);
        });
  }

  /** The newest. */
  public Program program() {
    return programs.get(programs.size() - 1);
  }

  /** The first log to have a generation says what it is, and the others must agree. */
  private void takeDeployments(LogSegment log) {
    int generation = log.firstGeneration();
    for (Unit unit : log.deployments()) {
      List<String> earlier = programs.subList(0, generation).stream().map(Program::key).toList();
      Call call = SerialOrder.admitted(unit.get("deployment.receipt"), deployments, earlier);
      JsonNode request = call.request();
      var program =
          new Program(
              call.key(),
              request.path("limit").asInt(),
              request.path("capped").asBoolean(),
              request.path("bonus").asInt());
      if (generation == programs.size()) {
        programs.add(program);
      }
      HistoryViolation.unless(
          programs.get(generation++).equals(program), "Two logs differ in a generation", program);
    }
  }

  private static List<Call> callsOf(String tenant, History history) {
    return history.calls().stream()
        .filter(call -> call.tenant().equals(tenant) || call.kind() == Kind.DEPLOY)
        .toList();
  }
}

package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Attempt;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks that each effect was delivered under one id, and returned what its receiver said. */
final class EffectChecker {
  private EffectChecker() {}

  static void check(SerialOrder order, List<Attempt> attempts) {
    TenantModel model = order.modelStates.lastEntry().getValue().model;
    HistoryViolation.unless(
        model.payments.isEmpty() && model.timers.isEmpty(),
        "Effects never returned",
        model.payments,
        model.timers);
    Map<String, List<Attempt>> bySlip =
        attempts.stream().collect(Collectors.groupingBy(Attempt::slip));
    bySlip.forEach(
        (slip, own) -> {
          HistoryViolation.unless(
              order.returned.containsKey(slip),
              "An effect was delivered that no commit planned",
              own);
          HistoryViolation.unless(
              own.stream().map(Attempt::effectId).distinct().count() == 1,
              "An effect was delivered under two ids",
              own);
        });
    order.returned.forEach(
        (slip, success) ->
            HistoryViolation.unless(
                bySlip.getOrDefault(slip, List.of()).stream()
                    .anyMatch(attempt -> attempt.accepted() == success),
                "An effect returned what its receiver never said",
                slip,
                bySlip.get(slip)));
  }
}

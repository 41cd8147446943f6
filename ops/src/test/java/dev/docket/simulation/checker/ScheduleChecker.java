package dev.docket.simulation.checker;

import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.checker.SerialOrder.Turn;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that the schedule fired at each midnight and in order, and that a firing gave one turn to
 * each account that it had to, and none to any that it must not.
 */
final class ScheduleChecker {
  private ScheduleChecker() {}

  static void check(SerialOrder order, List<Call> calls, Instant began, Instant ended) {
    List<Instant> midnights =
        Stream.iterate(
                began.truncatedTo(ChronoUnit.DAYS).plus(1, ChronoUnit.DAYS),
                midnight -> !midnight.isAfter(ended),
                midnight -> midnight.plus(1, ChronoUnit.DAYS))
            .toList();
    Set<List<Object>> taken = new HashSet<>();
    Instant latest = began;
    for (Turn turn : order.turns) {
      HistoryViolation.unless(
          midnights.contains(turn.firing()) && !turn.at().isBefore(turn.firing()),
          "A schedule fired at the wrong time",
          turn);
      HistoryViolation.unless(
          taken.add(List.of(turn.firing(), turn.account())),
          "A firing gave an account two turns",
          turn);
      HistoryViolation.unless(!turn.firing().isBefore(latest), "Firings overlapped", turn);
      HistoryViolation.unless(
          turn.before().low().contains(turn.account()),
          "A firing took an account that did not meet its condition",
          turn);
      latest = turn.firing();
    }
    for (Instant midnight : midnights) {
      for (String account : lowSince(lastShownBefore(midnight, calls), order)) {
        HistoryViolation.unless(
            taken.contains(List.of(midnight, account)),
            "A firing missed an account",
            midnight,
            account);
      }
    }
  }

  /**
   * The highest position in an answer before an instant. A request that was decided before it, but
   * was still committing, is concurrent with a firing at that instant.
   */
  private static long lastShownBefore(Instant instant, List<Call> calls) {
    return calls.stream()
        .filter(call -> call.kind() == Kind.EXECUTE || call.kind() == Kind.QUERY)
        .filter(call -> call.answeredAt().isBefore(instant))
        .mapToLong(call -> call.answer().path("position").asLong(0))
        .max()
        .orElse(0);
  }

  /** The accounts that met the condition from a position to the end. */
  private static Set<String> lowSince(long position, SerialOrder order) {
    Set<String> always = order.modelStates.lastEntry().getValue().model.low();
    order
        .modelStates
        .tailMap(position)
        .values()
        .forEach(state -> always.retainAll(state.model.low()));
    return always;
  }
}

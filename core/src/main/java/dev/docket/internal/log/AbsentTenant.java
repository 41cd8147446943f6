package dev.docket.internal.log;

import java.util.function.Function;

/**
 * The tenant that a log has rows of and does not serve, so that its effects, jobs and schedules
 * must be passed over. A log has one move or one removal for good at a time, and so one such
 * tenant.
 */
public final class AbsentTenant {
  private AbsentTenant() {}

  /** Empty text if there is none. */
  public static String in(LogReader log) {
    return removedOr(log, MoveStatus::absentTenant);
  }

  /** As {@link #in}, or else a tenant that is about to depart. */
  public static String orDrainingIn(LogReader log) {
    return removedOr(log, MoveStatus::pausedTenant);
  }

  private static String removedOr(LogReader log, Function<MoveStatus, String> ofMove) {
    return PendingRemoval.in(log)
        .map(PendingRemoval::tenant)
        .orElseGet(() -> ofMove.apply(MoveStatus.in(log)));
  }
}

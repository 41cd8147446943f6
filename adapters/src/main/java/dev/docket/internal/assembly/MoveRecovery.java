package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.support.PeriodicTask;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes over one log's move once it has stood still for a while, as after the death of the node
 * that ran it. That needs no lease, because two nodes on one move only waste effort.
 */
final class MoveRecovery implements AutoCloseable {

  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  private final Logs logs;
  private final LogAssembly log;
  private final TenantMover mover;
  private final PeriodicTask timer = new PeriodicTask("docket-mover");

  /** The log's state when it was last found to have no move. */
  private LogTail.@Nullable State idleAt;

  /** What the move's two logs said at the last poll. */
  private List<MoveStatus> seen = List.of();

  MoveRecovery(Logs logs, LogAssembly log, TenantMover mover) {
    this.logs = logs;
    this.log = log;
    this.mover = mover;
    timer.start(POLL_INTERVAL, "A tenant's move will be taken up again", this::poll);
  }

  private void poll() {
    LogTail.State now = log.engine().store().tail().state();
    Move move = now.equals(idleAt) ? null : log.moves().status().open().orElse(null);
    if (move == null) {
      idleAt = now;
    } else if (!mover.isRunning(move) && standsStill(move)) {
      mover.finishOpen(log.name(), (position, head) -> requireRunning());
    }
  }

  private boolean standsStill(Move move) {
    List<MoveStatus> before = seen;
    seen =
        logs.up().stream()
            .filter(each -> each.name().equals(move.from()) || each.name().equals(move.to()))
            .map(each -> each.moves().status())
            .toList();
    return seen.equals(before);
  }

  private void requireRunning() {
    if (timer.isClosed()) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal(
          "This node is stopping. The move goes on at the next start, or on another node.");
    }
  }

  @Override
  public void close() {
    timer.close();
  }
}

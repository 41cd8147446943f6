package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import java.time.Duration;

/**
 * Takes a move forward from what its two logs say, one step at a time. Each write depends on the
 * status that was read before it, so any node may take any step, however late.
 *
 * <pre>
 * source: leaving           draining  departed               (cleared) ended
 * target:   arriving  copied ...        copied  arrived                  ended
 * </pre>
 *
 * The departure decides it. Until then the source may record {@code cancelled}, after which the
 * target records {@code abandoned} and is cleared.
 */
final class MoveSteps {

  static final Duration LOCK_TIMEOUT = Duration.ofSeconds(20);

  private final Logs logs;
  private final Move move;
  private final MovePace pace;
  private final MoveFeature source;
  private final MoveFeature target;
  private final MoveStatus inSource;
  private final MoveStatus inTarget;

  /** What follows a step. */
  enum Next {
    GO_ON,
    /** An attempt at an effect, or a job, has to end first. */
    WAIT,
    DONE
  }

  private MoveSteps(Logs logs, Move move, MovePace pace) {
    this.logs = logs;
    this.move = move;
    this.pace = pace;
    source = logs.reach(move.from()).moves();
    target = logs.reach(move.to()).moves();
    // In this order, a target that is unchanged at a write was so while the source was as read.
    inTarget = target.status();
    inSource = source.status();
  }

  static Next takeOne(Logs logs, Move move, MovePace pace) {
    return new MoveSteps(logs, move, pace).take();
  }

  private Next take() {
    MoveEvent leaving = inSource.of(move);
    MoveEvent arriving = inTarget.of(move);
    if (leaving == null && arriving == null) {
      return Next.DONE;
    }
    if (arriving instanceof MoveEvent.Arrived) {
      return finish();
    } else if (leaving == null || leaving instanceof MoveEvent.Cancelled) {
      undo();
    } else if (arriving == null) {
      begin();
    } else {
      var handOver = new HandOver(move, source, inSource, target, inTarget);
      return handOver.advance(pace) ? Next.GO_ON : Next.WAIT;
    }
    return Next.GO_ON;
  }

  /** The rebuild lock keeps a deployment from being under way. None begins during a move. */
  private void begin() {
    long generation = source.store().read(ReadSnapshot::program).generation();
    boolean hasDeparted = inSource.last() instanceof MoveEvent.Departed;
    if (inTarget.open().isPresent() && !hasDeparted) {
      cancel("The log " + move.to() + " takes part in another move.");
    } else if (target.store().read(ReadSnapshot::program).generation() != generation
        && !hasDeparted) {
      cancel("The two logs do not have the same program in force.");
    } else {
      inTarget.requireNone();
      target.remover().finish(ProgressListener.NONE);
      target
          .store()
          .runExclusiveJob(
              LOCK_TIMEOUT,
              job ->
                  target
                      .writer()
                      .change(
                          inTarget,
                          turn -> {
                            PendingRemoval.requireNone(turn.live().log());
                            if (turn.live().program().generation() == generation) {
                              turn.append(new MoveEvent.Arriving(move));
                            }
                          }));
    }
  }

  private void cancel(String reason) {
    source.writer().append(inSource, new MoveEvent.Cancelled(move, reason));
  }

  /** The target ends last, so that the tenant's next move finds this one ended in both logs. */
  private Next finish() {
    if (inSource.of(move) == null) {
      target.writer().append(inTarget, new MoveEvent.Ended(move));
      target.effects().wake();
    } else if (inSource.last() instanceof MoveEvent.Departed departed) {
      target.effects().wake();
      boolean hasFired =
          target.jobs().takeOver(move.tenant(), departed.firings(), arrival().time());
      logs.main().tenants().move(move.tenant(), move.to());
      if (!hasFired) {
        return Next.WAIT;
      }
      clear(source, inSource);
    } else {
      throw ErrorCode.STORE_UNAVAILABLE.refusal(
          "The tenant %s has arrived in %s, but %s has lost its departure. Restore %s to a later state."
              .formatted(Json.text(move.tenant()), move.to(), move.from(), move.from()));
    }
    return Next.GO_ON;
  }

  private LogEntry arrival() {
    return target
        .store()
        .read(
            snapshot ->
                snapshot.log().last(MoveEvent.arrivals(move.tenant()).encode()).orElseThrow());
  }

  /** The source ends last, so that no erasure is completed while the target has copies. */
  private void undo() {
    MoveEvent arriving = inTarget.of(move);
    if (arriving == null) {
      source.writer().append(inSource, new MoveEvent.Ended(move));
    } else if (arriving instanceof MoveEvent.Abandoned) {
      clear(target, inTarget);
    } else {
      target.writer().append(inTarget, new MoveEvent.Abandoned(move));
    }
  }

  /** Removes the tenant's entries from a log, and ends the move there. */
  private void clear(MoveFeature log, MoveStatus seen) {
    try {
      log.remover()
          .clear(
              move.tenant(),
              present -> {
                if (!MoveStatus.in(present).equals(seen)) {
                  throw ErrorCode.OVERLOADED.refusal("Another node has ended the move.");
                }
              });
    } catch (RefusedException refused) {
      if (log.status().equals(seen)) {
        throw refused;
      }
    }
    log.writer().append(seen, new MoveEvent.Ended(move));
  }
}

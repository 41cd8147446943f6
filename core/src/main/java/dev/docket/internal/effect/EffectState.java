package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.effect.EffectStatus;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.StoredAs;
import dev.docket.port.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The state that an effect's events produce. The aggregate, the outbox and explanations all compute
 * it with this class. It is stored as JSON, in snapshots and in the outbox.
 *
 * @param record the record that planned it
 * @param answer its latest return, once one has fallen due
 * @param failureReturned whether {@code onFailure} has been committed, which no retry repeats
 * @param closed whether it was cancelled, at whatever stage
 * @param erased whether an erasure has taken values from it
 */
@StoredAs("effect.snapshot")
public record EffectState(
    EffectEvent.Planned plan,
    String record,
    Progress progress,
    @Nullable ReturnState answer,
    boolean failureReturned,
    boolean closed,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean erased) {
  /**
   * The state of the delivery.
   *
   * @param dueAt when the next attempt may start: for one under way, when its lease ends
   * @param sent the record of the action that it sent
   * @param failure of the last attempt; once it is delivered, why its result is unreadable
   * @param completed the parts that failed attempts have done, which no retry repeats
   */
  public record Progress(
      EffectStatus status,
      AttemptCounts tally,
      @Nullable Instant dueAt,
      @Nullable JsonNode result,
      Outcome.@Nullable Failure failure,
      @Nullable String sent,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> completed) {
    private static final int LARGE_RESULT_BYTES = 64 << 10;

    Progress as(EffectStatus next, AttemptCounts counted, @Nullable Instant due) {
      return new Progress(next, counted, due, result, failure, sent, completed);
    }

    /** Drops a large result, which would slow every listing of effects. The log still has it. */
    Progress withoutLargeResult() {
      return result != null && Json.bytes(result).length > LARGE_RESULT_BYTES
          ? new Progress(status, tally, dueAt, null, failure, sent, completed)
          : this;
    }

    List<String> completedWith(List<String> more) {
      return Stream.concat(completed.stream(), more.stream()).distinct().toList();
    }
  }

  /**
   * Counts of the attempts so far. An operator's retry resets the failures and interruptions.
   *
   * @param interrupted those whose lease ran out with no outcome, as when a node is killed
   * @param open whether the last has no outcome yet
   */
  public record AttemptCounts(int begun, int failed, int interrupted, boolean open) {
    AttemptCounts begin() {
      return new AttemptCounts(begun + 1, failed, interrupted + (open ? 1 : 0), true);
    }

    AttemptCounts end(int failures) {
      return new AttemptCounts(begun, failed + failures, interrupted, false);
    }
  }

  /**
   * The state of the return, with the record that it made and the reason if that was not committed.
   */
  public record ReturnState(
      ReturnStatus status,
      @Nullable Instant dueAt,
      int faults,
      @Nullable String sent,
      Outcome.@Nullable Failure failure) {
    static ReturnState due(Instant at) {
      return new ReturnState(ReturnStatus.PENDING, at, 0, null, null);
    }

    static ReturnState after(EffectEvent.Delivered done) {
      return done.unreadable() == null
          ? due(done.at())
          : new ReturnState(ReturnStatus.REFUSED, null, 0, null, done.unreadable());
    }
  }

  public static EffectState of(EffectEvent.Planned plan, String record) {
    var progress =
        new Progress(
            EffectStatus.PENDING,
            new AttemptCounts(0, 0, 0, false),
            plan.notBefore(),
            null,
            null,
            null,
            List.of());
    return new EffectState(plan, record, progress, null, false, false, false);
  }

  public EffectStatus status() {
    return progress.status();
  }

  /** When a dispatcher next has something to do for it. */
  public @Nullable Instant dueAt() {
    return answer != null && answer.status() == ReturnStatus.PENDING
        ? answer.dueAt()
        : progress.dueAt();
  }

  public boolean returnIs(ReturnStatus status) {
    return answer != null && answer.status() == status;
  }

  /** Whether a delivery or a return can still happen, by itself or after an operator's retry. */
  public boolean live() {
    return !closed
        && (status() != EffectStatus.DELIVERED
            || (answer != null && !returnIs(ReturnStatus.COMMITTED)));
  }

  /**
   * Whether commits must still evaluate its {@code while}. That of a timer ends when it fires,
   * since its own action may well make it false.
   */
  public boolean watching() {
    return plan.watched()
        && live()
        && !(status() == EffectStatus.DELIVERED && progress.sent() != null);
  }

  public EffectState after(EffectEvent event) {
    AttemptCounts tally = progress.tally();
    if (event instanceof EffectEvent.Leased leased) {
      return with(progress.as(EffectStatus.PENDING, tally.begin(), leased.until()), answer);
    }
    if (event instanceof EffectEvent.Interrupted lost) {
      return with(
          progress.as(
              status(),
              new AttemptCounts(tally.begun(), tally.failed(), tally.interrupted() + 1, false),
              lost.at()),
          answer);
    }
    if (event instanceof EffectEvent.Cancelled cancelled) {
      return cancelled(cancelled.by() != null);
    }
    if (event instanceof EffectEvent.Erased) {
      return (live() ? cancelled(false) : this).withoutValues();
    }
    if (event instanceof EffectEvent.Returned returned) {
      return after(returned);
    }
    if (event instanceof EffectEvent.Retried retried) {
      return status() == EffectStatus.DELIVERED && progress.failure() == null
          ? with(progress, ReturnState.due(retried.at()))
          : with(
              progress.as(
                  EffectStatus.PENDING,
                  new AttemptCounts(tally.begun(), 0, 0, false),
                  retried.at()),
              null);
    }
    // An attempt that was under way at the cancellation has an outcome, but no consequence.
    return closed ? with(progress.as(status(), tally.end(0), null), answer) : attempted(event);
  }

  private EffectState attempted(EffectEvent event) {
    AttemptCounts tally = progress.tally();
    if (event instanceof EffectEvent.Delivered done) {
      return with(
          new Progress(
              EffectStatus.DELIVERED,
              tally.end(0),
              null,
              done.result(),
              done.unreadable(),
              done.sent(),
              List.of()),
          plan.onSuccess() ? ReturnState.after(done) : null);
    }
    if (event instanceof EffectEvent.Deferred later) {
      return with(
          new Progress(
              EffectStatus.PENDING,
              tally.end(1),
              later.retryAt(),
              null,
              later.failure(),
              later.sent(),
              progress.completedWith(later.completed())),
          null);
    }
    var failed = (EffectEvent.Failed) event;
    return with(
        new Progress(
            EffectStatus.FAILED,
            tally.end(1),
            null,
            null,
            failed.failure(),
            failed.sent(),
            progress.completedWith(failed.completed())),
        failed.returns() ? ReturnState.due(failed.at()) : null);
  }

  private EffectState after(EffectEvent.Returned returned) {
    ReturnStatus next =
        returned.failure() == null
            ? ReturnStatus.COMMITTED
            : returned.retryAt() == null ? ReturnStatus.REFUSED : ReturnStatus.PENDING;
    var answered =
        new ReturnState(
            next,
            returned.retryAt(),
            requireNonNull(answer).faults() + (next == ReturnStatus.PENDING ? 1 : 0),
            returned.sent(),
            returned.failure());
    return new EffectState(
        plan,
        record,
        next == ReturnStatus.COMMITTED ? progress.withoutLargeResult() : progress,
        answered,
        failureReturned || (next == ReturnStatus.COMMITTED && status() == EffectStatus.FAILED),
        closed,
        erased);
  }

  /**
   * A failed delivery or a refused return keeps its status unless an operator is the one who
   * cancels.
   */
  private EffectState cancelled(boolean dismissed) {
    boolean stopsDelivery =
        status() == EffectStatus.PENDING || (dismissed && status() == EffectStatus.FAILED);
    boolean stopsReturn =
        returnIs(ReturnStatus.PENDING) || (dismissed && returnIs(ReturnStatus.REFUSED));
    return new EffectState(
        plan,
        record,
        progress.as(stopsDelivery ? EffectStatus.CANCELLED : status(), progress.tally(), null),
        answer != null && stopsReturn
            ? new ReturnState(ReturnStatus.CANCELLED, null, 0, answer.sent(), answer.failure())
            : answer,
        failureReturned,
        true,
        erased);
  }

  /** Drops all that a redaction may change, so the events give one state with it or without. */
  private EffectState withoutValues() {
    return new EffectState(
        plan,
        record,
        new Progress(
            status(),
            progress.tally(),
            null,
            null,
            codeOnly(progress.failure()),
            progress.sent(),
            List.of()),
        answer == null
            ? null
            : new ReturnState(
                answer.status(), null, answer.faults(), answer.sent(), codeOnly(answer.failure())),
        failureReturned,
        closed,
        true);
  }

  private static Outcome.@Nullable Failure codeOnly(Outcome.@Nullable Failure failure) {
    return failure == null ? null : new Outcome.Failure(failure.code(), "");
  }

  private EffectState with(Progress next, @Nullable ReturnState answered) {
    return new EffectState(plan, record, next, answered, failureReturned, closed, erased);
  }
}

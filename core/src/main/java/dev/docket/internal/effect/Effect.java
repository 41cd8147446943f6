package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.effect.EffectStatus;
import dev.docket.error.ErrorCode;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.Snapshottable;
import dev.docket.port.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.annotation.MetaDataValue;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.jspecify.annotations.Nullable;

/**
 * One effect. Every node's dispatcher goes through this in the writer, which is what makes a lease
 * hold across nodes and a return commit once.
 */
public final class Effect implements Snapshottable {
  /**
   * An attempt that a crash cut short may never have been sent, so it is not one of the program's
   * {@code attempts}. This bounds them instead.
   */
  static final int MAX_INTERRUPTIONS = 100;

  /** How often a return is sent again after a fault. A refusal is final. */
  static final int MAX_RETURN_FAULTS = EffectDeclaration.MAX_ATTEMPTS;

  public static final String KIND = "effect";

  @AggregateIdentifier private @Nullable String stream;
  private @Nullable EffectState state;

  /** For Axon. */
  Effect() {}

  Effect(StreamId stream) {
    this.stream = stream.encode();
  }

  public static StreamId stream(String tenant, String effectId) {
    return StreamId.of(KIND, tenant, effectId);
  }

  @Override
  public EffectState snapshot() {
    return requireNonNull(state, stream);
  }

  void plan(EffectEvent.Planned plan, String recordId, Instant now) {
    apply(plan, recordId);
    if (plan.descent().exceedsLimits()) { // With no return, which would feed the chain.
      apply(new EffectEvent.Failed(now, EffectChain.STOPPED, false, null, List.of()), recordId);
    }
  }

  /** The number of the attempt that may now be made, if one is due. */
  Optional<Integer> lease(Instant now, Instant until) {
    EffectState.Progress progress = snapshot().progress();
    if (progress.dueAt() == null || progress.dueAt().isAfter(now)) {
      return Optional.empty();
    }
    if (progress.tally().interrupted() >= MAX_INTERRUPTIONS) {
      fail(
          now,
          new Outcome.Failure("INTERRUPTED", "Too many attempts ended with no outcome."),
          null,
          List.of());
      return Optional.empty();
    }
    apply(new EffectEvent.Leased(now, until), null);
    return Optional.of(progress.tally().begun() + 1);
  }

  /** False once the attempt has an outcome, or its lease has passed to another. */
  boolean isAwaitingOutcome(int attempt) {
    EffectState.AttemptCounts tally = snapshot().progress().tally();
    return tally.open() && tally.begun() == attempt;
  }

  void interrupt(Instant now, int attempt) {
    if (isAwaitingOutcome(attempt) && !snapshot().closed()) {
      apply(new EffectEvent.Interrupted(now), null);
    }
  }

  /** Ends the attempt under way, within the record {@code sent} if there is one. */
  void settle(Instant now, Outcome outcome, @Nullable String sent) {
    EffectState before = snapshot();
    boolean returns = before.plan().onSuccess() && !before.closed();
    if (outcome instanceof Outcome.Delivered delivered) {
      apply(new EffectEvent.Delivered(now, returns ? delivered.result() : null, sent, null), sent);
    } else if (outcome instanceof Outcome.Unreadable result) {
      apply(new EffectEvent.Delivered(now, null, sent, returns ? result.failure() : null), sent);
    } else if (outcome instanceof Outcome.Passing passing) {
      int failures = before.progress().tally().failed() + 1;
      if (failures < before.plan().attempts() && !before.closed()) {
        apply(
            new EffectEvent.Deferred(
                now,
                passing.failure(),
                Backoff.retryAt(now, failures, passing.after()),
                sent,
                passing.completed()),
            sent);
      } else {
        fail(now, passing.failure(), sent, passing.completed());
      }
    } else {
      var permanent = (Outcome.Permanent) outcome;
      fail(now, permanent.failure(), sent, permanent.completed());
    }
  }

  /** Notes what came of the return: {@code Delivered} if it was committed. */
  void settleReturn(Instant now, Outcome outcome, @Nullable String sent) {
    int faults = requireNonNull(snapshot().answer()).faults() + 1;
    if (outcome instanceof Outcome.Passing passing) {
      apply(
          new EffectEvent.Returned(
              now,
              sent,
              passing.failure(),
              faults < MAX_RETURN_FAULTS ? Backoff.retryAt(now, faults, passing.after()) : null),
          sent);
    } else {
      apply(
          new EffectEvent.Returned(
              now,
              sent,
              outcome instanceof Outcome.Permanent refused ? refused.failure() : null,
              null),
          sent);
    }
  }

  /** Its {@code while} does not hold, as of a record if there is one. */
  void cancelByWhile(Instant now, @Nullable String recordId) {
    if (snapshot().watching()) {
      apply(new EffectEvent.Cancelled(now, null), recordId);
    }
  }

  void cancel(Instant now, String operator) {
    if (snapshot().live()
        || snapshot().status() == EffectStatus.FAILED
        || snapshot().returnIs(ReturnStatus.REFUSED)) {
      apply(new EffectEvent.Cancelled(now, operator), null);
    } else if (!snapshot().closed()) {
      throw ErrorCode.INVALID_TRANSITION.refusal(
          "The effect has been delivered, so there is nothing to cancel.");
    }
  }

  void retry(Instant now, String operator) {
    EffectState before = snapshot();
    String reason = null;
    if (before.closed()) {
      reason = "was cancelled for good";
    } else if (!before.live()) {
      reason = "has been delivered";
    } else if (before.returnIs(ReturnStatus.PENDING)) {
      reason = "has a return on its way";
    } else if (before.progress().tally().open()) {
      reason = "is being delivered";
    } else if (before.status() == EffectStatus.PENDING && before.progress().failure() == null) {
      reason = "has not been tried yet";
    }
    if (reason != null) {
      throw ErrorCode.INVALID_TRANSITION.refusal(
          "The effect " + reason + ", so it cannot be retried.");
    }
    apply(new EffectEvent.Retried(now, operator), null);
  }

  private void fail(
      Instant now, Outcome.Failure failure, @Nullable String sent, List<String> completed) {
    EffectState before = snapshot();
    apply(
        new EffectEvent.Failed(
            now,
            failure,
            before.plan().onFailure() && !before.failureReturned() && !before.closed(),
            sent,
            completed),
        sent);
  }

  private static void apply(EffectEvent event, @Nullable String recordId) {
    AggregateLifecycle.apply(
        event,
        recordId == null
            ? MetaData.emptyInstance()
            : MetaData.with(EventMetadata.RECORD, recordId));
  }

  @EventSourcingHandler
  void on(
      EffectEvent.Planned plan,
      @SourceId String stream,
      @MetaDataValue(EventMetadata.RECORD) String recordId) {
    this.stream = stream;
    state = EffectState.of(plan, recordId);
  }

  @EventSourcingHandler
  void on(EffectEvent event) {
    state = snapshot().after(event);
  }

  @EventSourcingHandler
  void on(EffectState snapshot, @SourceId String stream) {
    this.stream = stream;
    state = snapshot;
  }
}

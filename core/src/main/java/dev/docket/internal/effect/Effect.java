package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.effect.EffectStatus;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.template.Template;
import dev.docket.internal.effect.EffectCommand.CancelByOperator;
import dev.docket.internal.effect.EffectCommand.CancelByWhile;
import dev.docket.internal.effect.EffectCommand.InterruptAttempt;
import dev.docket.internal.effect.EffectCommand.LeaseAttempt;
import dev.docket.internal.effect.EffectCommand.PlanEffect;
import dev.docket.internal.effect.EffectCommand.PrepareReturn;
import dev.docket.internal.effect.EffectCommand.RetryByOperator;
import dev.docket.internal.effect.EffectCommand.SettleAttempt;
import dev.docket.internal.effect.EffectCommand.SettleRequest;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.Snapshottable;
import dev.docket.port.Outcome;
import dev.docket.port.ResultFilter;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.MetaData;
import org.axonframework.messaging.annotation.MetaDataValue;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The aggregate of one effect. Every node's dispatcher sends its commands through the writer, which
 * is what makes a lease hold across nodes and a return commit once. A dispatcher may repeat a
 * command whose answer it lost, so one that no longer applies does nothing.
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

  private static final Outcome.Failure TOO_MANY_INTERRUPTIONS =
      new Outcome.Failure("INTERRUPTED", "Too many attempts ended with no outcome.");
  private static final Outcome CANCELLED_BEFORE_SEND =
      Outcome.permanent("CANCELLED", "It was cancelled before its action was sent.");

  @AggregateIdentifier private @Nullable String stream;
  private @Nullable EffectState state;

  /** For Axon. */
  Effect() {}

  static StreamId stream(String tenant, String effectId) {
    return StreamId.of(KIND, tenant, effectId);
  }

  @Override
  public EffectState snapshot() {
    return requireNonNull(state, stream);
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.ALWAYS)
  EffectState handle(PlanEffect command) {
    stream = command.aggregateId();
    String recordId = command.recordId();
    apply(command.plan(), recordId);
    if (command.plan().descent().exceedsLimits()) {
      // It fails without onFailure, which would extend the chain.
      apply(
          new EffectEvent.Failed(command.at(), EffectChain.STOPPED, false, null, List.of()),
          recordId);
    }
    if (command.whileFailed()) {
      cancelByWhile(command.at(), recordId);
    }
    return snapshot();
  }

  @CommandHandler
  Optional<EffectLease> handle(
      LeaseAttempt command, Clock clock, WhileEvaluator conditions, EffectCalls calls) {
    Instant now = clock.instant();
    recheckWhile(command.tenant(), now, conditions);
    EffectState.Progress progress = snapshot().progress();
    if (progress.dueAt() == null || progress.dueAt().isAfter(now)) {
      return Optional.empty();
    }
    if (progress.tally().interrupted() >= MAX_INTERRUPTIONS) {
      fail(now, TOO_MANY_INTERRUPTIONS, null, List.of());
      return Optional.empty();
    }
    Instant until = now.plus(command.length());
    ResultFilter filter = calls.resultFilter(snapshot().plan());
    Template template = calls.declaration(snapshot().plan()).template();
    apply(new EffectEvent.Leased(now, until), null);
    return Optional.of(
        new EffectLease(
            progress.tally().begun() + 1, until, progress.completed(), filter, template));
  }

  @CommandHandler
  EffectState handle(InterruptAttempt command, Clock clock) {
    if (isAwaitingOutcome(command.attempt()) && !snapshot().closed()) {
      apply(new EffectEvent.Interrupted(clock.instant()), null);
    }
    return snapshot();
  }

  @CommandHandler
  Optional<PreparedRequest> handle(
      SettleAttempt command, Clock clock, WhileEvaluator conditions, EffectCalls calls) {
    if (!isAwaitingOutcome(command.attempt())) {
      return Optional.empty();
    }
    Instant now = clock.instant();
    // An attempt that was under way at an erasure may end with words that quote erased values.
    Outcome outcome = snapshot().erased() ? withoutWords(command.outcome()) : command.outcome();
    if (outcome instanceof Outcome.Send) {
      recheckWhile(command.tenant(), now, conditions);
      if (!snapshot().closed()) {
        return prepareRequest(command.envelope(), now, calls);
      }
      outcome = CANCELLED_BEFORE_SEND;
    }
    settleAttempt(now, outcome, null);
    return Optional.empty();
  }

  @CommandHandler
  Optional<PreparedRequest> handle(
      PrepareReturn command, Clock clock, WhileEvaluator conditions, EffectCalls calls) {
    Instant now = clock.instant();
    recheckWhile(command.tenant(), now, conditions);
    boolean due =
        snapshot().returnIs(ReturnStatus.PENDING)
            && !requireNonNull(snapshot().dueAt()).isAfter(now);
    return due ? prepareRequest(command.envelope(), now, calls) : Optional.empty();
  }

  @CommandHandler
  EffectState handle(SettleRequest command) {
    settleRequest(command.at(), command.outcome(), command.recordId());
    return snapshot();
  }

  @CommandHandler
  EffectState handle(CancelByWhile command) {
    cancelByWhile(command.at(), command.recordId());
    return snapshot();
  }

  @CommandHandler
  EffectState handle(EffectCommand.EraseEffect command, Clock clock) {
    apply(new EffectEvent.Erased(clock.instant(), command.recordId()), null);
    return snapshot();
  }

  @CommandHandler
  EffectState handle(CancelByOperator command, Clock clock) {
    EffectState before = snapshot();
    if (before.live()
        || before.status() == EffectStatus.FAILED
        || before.returnIs(ReturnStatus.REFUSED)) {
      apply(new EffectEvent.Cancelled(clock.instant(), command.operator()), null);
    } else if (!before.closed()) {
      throw ErrorCode.INVALID_TRANSITION.refusal(
          "The effect has been delivered, so there is nothing to cancel.");
    }
    return snapshot();
  }

  @CommandHandler
  EffectState handle(RetryByOperator command, Clock clock) {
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
    apply(new EffectEvent.Retried(clock.instant(), command.operator()), null);
    return snapshot();
  }

  private static Outcome withoutWords(Outcome outcome) {
    if (outcome instanceof Outcome.Passing passing) {
      return Outcome.permanent(passing.failure().code(), "");
    }
    return outcome instanceof Outcome.Permanent permanent
        ? Outcome.permanent(permanent.failure().code(), "")
        : outcome;
  }

  /** False once the attempt has an outcome, or its lease has passed to another. */
  private boolean isAwaitingOutcome(int attempt) {
    EffectState.AttemptCounts attempts = snapshot().progress().tally();
    return attempts.open() && attempts.begun() == attempt;
  }

  /**
   * An action cancels the effects whose {@code while} it makes false. This catches what a
   * deployment changed instead: a formula, or an entity's existence.
   */
  private void recheckWhile(String tenant, Instant now, WhileEvaluator conditions) {
    if (snapshot().watching() && conditions.failsSinceDeployment(tenant, snapshot().plan())) {
      cancelByWhile(now, null);
    }
  }

  private void cancelByWhile(Instant now, @Nullable String recordId) {
    if (snapshot().watching()) {
      apply(new EffectEvent.Cancelled(now, null), recordId);
    }
  }

  /** If no valid request can be built, the attempt or the return fails for good. */
  private Optional<PreparedRequest> prepareRequest(
      EffectEnvelope envelope, Instant now, EffectCalls calls) {
    try {
      return Optional.of(calls.request(envelope, snapshot()));
    } catch (RefusedException invalid) {
      settleRequest(
          now, Outcome.permanent(invalid.problem().code(), invalid.problem().message()), null);
      return Optional.empty();
    }
  }

  /** A return is never pending while an attempt is open, so the state tells which one this is. */
  private void settleRequest(Instant now, Outcome outcome, @Nullable String recordId) {
    if (snapshot().returnIs(ReturnStatus.PENDING)) {
      settleReturn(now, outcome, recordId);
    } else {
      settleAttempt(now, outcome, recordId);
    }
  }

  private void settleAttempt(Instant now, Outcome outcome, @Nullable String recordId) {
    EffectState before = snapshot();
    boolean returns = before.plan().onSuccess() && !before.closed();
    if (outcome instanceof Outcome.Delivered delivered) {
      JsonNode result = returns ? delivered.result() : null;
      apply(new EffectEvent.Delivered(now, result, recordId, null), recordId);
    } else if (outcome instanceof Outcome.Unreadable unreadable) {
      Outcome.Failure failure = returns ? unreadable.failure() : null;
      apply(new EffectEvent.Delivered(now, null, recordId, failure), recordId);
    } else if (outcome instanceof Outcome.Passing passing) {
      int failures = before.progress().tally().failed() + 1;
      if (failures < before.plan().attempts() && !before.closed()) {
        Instant retryAt = Backoff.retryAt(now, failures, passing.after());
        apply(
            new EffectEvent.Deferred(
                now, passing.failure(), retryAt, recordId, passing.completed()),
            recordId);
      } else {
        fail(now, passing.failure(), recordId, passing.completed());
      }
    } else {
      var permanent = (Outcome.Permanent) outcome;
      fail(now, permanent.failure(), recordId, permanent.completed());
    }
  }

  private void settleReturn(Instant now, Outcome outcome, @Nullable String recordId) {
    Outcome.Failure failure = null;
    Instant retryAt = null;
    if (outcome instanceof Outcome.Passing passing) {
      int faults = requireNonNull(snapshot().answer()).faults() + 1;
      failure = passing.failure();
      retryAt = faults < MAX_RETURN_FAULTS ? Backoff.retryAt(now, faults, passing.after()) : null;
    } else if (outcome instanceof Outcome.Permanent refused) {
      failure = refused.failure();
    }
    apply(new EffectEvent.Returned(now, recordId, failure, retryAt), recordId);
  }

  private void fail(
      Instant now, Outcome.Failure failure, @Nullable String recordId, List<String> completed) {
    EffectState before = snapshot();
    boolean returns = before.plan().onFailure() && !before.failureReturned() && !before.closed();
    apply(new EffectEvent.Failed(now, failure, returns, recordId, completed), recordId);
  }

  /** An event that is applied within a record's unit of work names that record. */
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

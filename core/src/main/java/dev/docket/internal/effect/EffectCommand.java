package dev.docket.internal.effect;

import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import dev.docket.port.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The commands of the {@link Effect} aggregate. */
sealed interface EffectCommand<R> extends AggregateCommand<R> {
  @Override
  default boolean maySpeculate() {
    return true;
  }

  /**
   * Starts an effect that a record planned.
   *
   * @param whileFailed whether the same request already made its {@code while} false
   */
  record PlanEffect(
      StreamId stream, EffectEvent.Planned plan, String recordId, Instant at, boolean whileFailed)
      implements EffectCommand<EffectState> {}

  /** Starts an attempt if one is due. The answer is empty if none is. */
  record LeaseAttempt(StreamId stream, Duration length)
      implements EffectCommand<Optional<EffectLease>> {}

  /** Ends the lease of an attempt whose process has died. */
  record InterruptAttempt(StreamId stream, int attempt) implements EffectCommand<EffectState> {}

  /**
   * Ends an attempt with its adapter's outcome, unless its lease has passed to another. If the
   * outcome is {@link Outcome.Send}, the answer is the request to execute, which ends the attempt.
   */
  record SettleAttempt(StreamId stream, EffectEnvelope envelope, int attempt, Outcome outcome)
      implements EffectCommand<Optional<PreparedRequest>> {}

  /** Answers with the request of {@code onSuccess} or {@code onFailure}, if one is due. */
  record PrepareReturn(StreamId stream, EffectEnvelope envelope)
      implements EffectCommand<Optional<PreparedRequest>> {}

  /** Ends the attempt or the return whose request has just been decided in this record. */
  record SettleRequest(StreamId stream, String recordId, Instant at, Outcome outcome)
      implements EffectCommand<EffectState> {}

  /** Cancels an effect whose {@code while} this record made false. */
  record CancelByWhile(StreamId stream, String recordId, Instant at)
      implements EffectCommand<EffectState> {}

  /** Ends an effect whose values have just been redacted, for the {@code erase} in this record. */
  record EraseEffect(StreamId stream, String recordId) implements EffectCommand<EffectState> {}

  /** Cancels an effect for good, or dismisses its failure. */
  record CancelByOperator(StreamId stream, String operator) implements EffectCommand<EffectState> {}

  /** Makes a failed or deferred delivery, or a refused return, due now. */
  record RetryByOperator(StreamId stream, String operator) implements EffectCommand<EffectState> {}
}

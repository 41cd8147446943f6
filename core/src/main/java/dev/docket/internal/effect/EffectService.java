package dev.docket.internal.effect;

import dev.docket.effect.CancelEffect;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.RetryEffect;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionExecutor;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.effect.EffectCommand.CancelByOperator;
import dev.docket.internal.effect.EffectCommand.InterruptAttempt;
import dev.docket.internal.effect.EffectCommand.LeaseAttempt;
import dev.docket.internal.effect.EffectCommand.PrepareReturn;
import dev.docket.internal.effect.EffectCommand.RetryByOperator;
import dev.docket.internal.effect.EffectCommand.SettleAttempt;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.writer.AggregateCommand;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.request.NameRules;
import dev.docket.port.Outcome;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.axonframework.modelling.command.AggregateNotFoundException;

/**
 * Sends a dispatcher's and an operator's commands to the {@link Effect} aggregate. An effect's
 * {@code send} or return is executed in the unit of work that settles it on the effect, so it can
 * neither be committed twice nor race with a cancellation.
 */
public final class EffectService {

  private final WriterGateway writer;

  /** Handles a command, and then executes the request that it answers with, if any. */
  private record SendRequest(String effectId, EffectCommand<Optional<PreparedRequest>> command)
      implements AggregateCommand<Boolean> {
    @Override
    public StreamId stream() {
      return command.stream();
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }
  }

  public EffectService(
      WriterGateway writer,
      AggregateRepositories aggregates,
      EffectPrograms programs,
      ActionExecutor actions,
      Clock clock) {
    this.writer = writer;
    aggregates.subscribe(
        Effect.class,
        Clock.tick(clock, ChronoUnit.MICROS.getDuration()),
        new WhileEvaluator(programs, aggregates),
        new EffectCalls(programs));
    writer.handle(
        SendRequest.class,
        send -> {
          Optional<PreparedRequest> request = writer.handleNow(send.command());
          request.ifPresent(due -> actions.executeForEffect(due, send.effectId()));
          return request.isPresent();
        });
  }

  /** Empty if no attempt is due, as when another node was quicker. */
  public CompletableFuture<Optional<EffectLease>> lease(
      String tenant, String effectId, Duration length) {
    return send(new LeaseAttempt(Effect.stream(tenant, effectId), length));
  }

  /** Gives up the lease of an attempt whose process has died. */
  public CompletableFuture<?> interrupt(String tenant, String effectId, int attempt) {
    return send(new InterruptAttempt(Effect.stream(tenant, effectId), attempt));
  }

  /** Ends an attempt, unless its lease has passed to another. It is safe to repeat. */
  public CompletableFuture<?> settle(EffectEnvelope envelope, int attempt, Outcome outcome) {
    var command = new SettleAttempt(envelope.stream(), envelope, attempt, outcome);
    return send(new SendRequest(envelope.planned().effectId(), command));
  }

  /** Sends {@code onSuccess} or {@code onFailure}, if one is due. It is safe to repeat. */
  public CompletableFuture<?> sendReturn(EffectEnvelope envelope) {
    var command = new PrepareReturn(envelope.stream(), envelope);
    return send(new SendRequest(envelope.planned().effectId(), command));
  }

  /** On the writer's thread: ends an effect whose values have just been redacted. */
  public void eraseNow(String tenant, String effectId, String recordId) {
    writer.handleNow(new EffectCommand.EraseEffect(Effect.stream(tenant, effectId), recordId));
  }

  public CompletableFuture<EffectSummary> retry(RetryEffect request) {
    return operate(request.actor(), request.effectId(), RetryByOperator::new);
  }

  public CompletableFuture<EffectSummary> cancel(CancelEffect request) {
    return operate(request.actor(), request.effectId(), CancelByOperator::new);
  }

  private CompletableFuture<EffectSummary> operate(
      Actor operator,
      String effectId,
      BiFunction<StreamId, String, EffectCommand<EffectState>> command) {
    operator.require(Roles.OPERATOR);
    if (!NameRules.isValid(effectId, FieldValues.MAX_ID_LENGTH)) {
      throw notFound();
    }
    return send(command.apply(Effect.stream(operator.tenant(), effectId), operator.id()))
        .thenApply(state -> EffectHistory.summary(effectId, state));
  }

  private <R> CompletableFuture<R> send(AggregateCommand<R> command) {
    return writer
        .send(command)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure instanceof AggregateNotFoundException ? notFound() : failure));
  }

  static RefusedException notFound() {
    return ErrorCode.NOT_FOUND.refusal("There is no such effect.");
  }
}

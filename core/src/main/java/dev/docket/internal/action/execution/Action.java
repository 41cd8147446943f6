package dev.docket.internal.action.execution;

import static org.axonframework.modelling.command.AggregateLifecycle.apply;

import dev.docket.action.Status;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.execution.RecordCommand.AttemptResult;
import dev.docket.internal.action.execution.RecordCommand.ExecuteRequest;
import dev.docket.internal.action.execution.RecordCommand.RecordDryRun;
import dev.docket.internal.action.execution.RecordCommand.ResumeRequest;
import dev.docket.internal.action.instance.InstanceRecorder;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionReceipt;
import dev.docket.internal.action.record.ActionSeed;
import java.util.Map;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.messaging.annotation.SourceId;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.modelling.command.CreationPolicy;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate of one record. An attempt applies, in one unit of work, a seed, the events of the
 * instances and effects that it changed, a journal and, if it uses up an idempotency key, a
 * receipt. Only a partial record takes another attempt.
 *
 * <p>The request is decided before the first event is applied, so a refusal has nothing to undo.
 */
public final class Action {
  /** Resuming is bounded, so that no record grows without end. */
  static final int MAX_ATTEMPTS = 100;

  @AggregateIdentifier private @Nullable String stream;
  private int attempts;
  private int committedCommands;
  private boolean complete;
  private boolean hasReceipt;

  /** For Axon. */
  Action() {}

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.ALWAYS)
  AttemptResult handle(
      ExecuteRequest command,
      RequestDecider decider,
      InstanceRecorder instances,
      DecisionListener listener) {
    stream = command.aggregateId();
    DecidedRequest decided = decider.decide(command.request(), 0, command.at());
    return applyAttempt(
        command.recordId(),
        decided,
        command.sendingEffect(),
        command.observer(),
        instances,
        listener);
  }

  @CommandHandler
  AttemptResult handle(
      ResumeRequest command,
      RequestDecider decider,
      InstanceRecorder instances,
      DecisionListener listener) {
    if (complete || attempts == MAX_ATTEMPTS) {
      throw new IllegalStateException("The record " + stream + " takes no more attempts");
    }
    DecidedRequest decided = decider.decide(command.request(), committedCommands, command.at());
    return applyAttempt(command.recordId(), decided, null, null, instances, listener);
  }

  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.ALWAYS)
  String handle(RecordDryRun command) {
    stream = command.aggregateId();
    apply(command.refused().seed());
    apply(command.refused().journal());
    return command.recordId();
  }

  private AttemptResult applyAttempt(
      String recordId,
      DecidedRequest decided,
      @Nullable String sendingEffect,
      ActionExecutor.@Nullable Observer observer,
      InstanceRecorder instances,
      DecisionListener listener) {
    ActionSeed seed = decided.attempt().seed();
    Decision decision = decided.decision();
    apply(decided.stored().seed());
    Map<String, String> effectStatuses;
    try {
      instances.record(decided.program(), seed.actor().tenant(), decision, recordId);
      effectStatuses = listener.onDecision(recordId, seed, decision, sendingEffect);
      if (observer != null) {
        observer.onDecision(recordId, decision.status());
      }
    } catch (RefusedException afterEvents) {
      // The sequencer takes a refusal to mean that nothing was written, and would keep the batch.
      throw new IllegalStateException(afterEvents);
    }
    apply(decided.stored().journal());
    // The first attempt that commits anything uses up the key.
    if (!hasReceipt && !decision.results().isEmpty()) {
      decided.request().receipt(decided.program(), recordId).ifPresent(AggregateLifecycle::apply);
    }
    return new AttemptResult(
        decided.attempt(),
        effectStatuses,
        decision.changes().stream().anyMatch(Decision.Change::erases));
  }

  @EventSourcingHandler
  void on(ActionSeed seed, @SourceId String stream) {
    this.stream = stream;
    attempts++;
  }

  @EventSourcingHandler
  void on(ActionJournal journal) {
    committedCommands += journal.results().size();
    complete = journal.status() == Status.COMMITTED || committedCommands == 0;
  }

  @EventSourcingHandler
  void on(ActionReceipt receipt) {
    hasReceipt = true;
  }
}

package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.execution.RecordCommand.AttemptResult;
import dev.docket.internal.action.execution.RecordCommand.ExecuteRequest;
import dev.docket.internal.action.execution.RecordCommand.ResumeRequest;
import dev.docket.internal.action.instance.InstanceRecorder;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.log.writer.AggregateRepositories;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.tenancy.TenantNotHeld;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to the {@link Action} aggregate. Which record a request belongs to depends on its
 * idempotency key, and only the writer can look that up without a race. So the queued command names
 * no record, and its handler chooses one.
 */
public final class ActionExecutor {
  private final WriterGateway writer;
  private final ExecutionView view;
  private final DecisionListener listener;
  private final Clock clock;

  private record SubmitRequest(PreparedRequest request, @Nullable AssignedRecord assigned)
      implements WriterCommand<RecordState> {
    @Override
    public String tenant() {
      return request.actor().tenant();
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }

    @Override
    public long heapBytes() {
      return request.heapBytes();
    }
  }

  /**
   * A record as the writer leaves it. The caller's answer is built from this on another thread.
   *
   * @param deduped whether the record already answered the request, so that nothing was written
   * @param erases whether the record began an erasure
   * @param written whether this command wrote the record's last event
   */
  private record RecordState(
      StoredRecord record,
      boolean deduped,
      Map<String, String> effectStatuses,
      boolean erases,
      boolean written) {
    ActionRecord answer(StoredRecord shown, Actor caller, long lastPosition) {
      return (written ? new StoredRecord(shown.recordId(), shown.attempts(), lastPosition) : shown)
          .toActionRecord(caller, deduped, id -> requireNonNull(effectStatuses.get(id)));
    }
  }

  /**
   * The id that a forwarding node has chosen for a request's record. The store refuses a second
   * record of one id, so two nodes may try the request and it is still decided once.
   *
   * @param triedElsewhere read on the writer's thread: whether the record is worth looking for
   */
  public record AssignedRecord(String recordId, BooleanSupplier triedElsewhere) {}

  /** Is told how a request was decided, before its journal is applied. */
  public interface Observer {
    void onDecision(String recordId, Status status);
  }

  /** Carries out the erasures that a record has begun. */
  public interface Erasures {
    /** Completes once they are complete, with the record as they leave it. */
    CompletableFuture<StoredRecord> finish(String tenant, String recordId);

    /** The answer with the effects that they have ended, as the viewer may see them. */
    ActionRecord withCancelledEffects(ActionRecord answer, StoredRecord record, Actor viewer);
  }

  public ActionExecutor(
      WriterGateway writer,
      ExecutionView view,
      AggregateRepositories aggregates,
      RequestDecider decider,
      DecisionListener listener,
      Clock clock) {
    this.writer = writer;
    this.view = view;
    this.listener = listener;
    this.clock = clock;
    aggregates.subscribe(Action.class, decider, new InstanceRecorder(aggregates), listener);
    writer.handle(SubmitRequest.class, command -> route(command.request(), command.assigned()));
    writer.beforeBatch(SubmitRequest.class, this::prefetch);
  }

  /** The answer to an {@code erase}, and to its retry, waits until the erasure is complete. */
  public CompletableFuture<ActionRecord> execute(
      ExecuteActions command, @Nullable AssignedRecord assigned, Erasures erasures) {
    Actor caller = command.actor();
    return writer
        .sendForPosition(new SubmitRequest(PreparedRequest.of(caller, command.request()), assigned))
        .thenCompose(
            committed -> {
              RecordState state = committed.result();
              if (!state.erases()) {
                return CompletableFuture.completedFuture(
                    state.answer(state.record(), caller, committed.position()));
              }
              return erasures
                  .finish(caller.tenant(), state.record().recordId())
                  .exceptionallyCompose(
                      failure ->
                          CompletableFuture.failedFuture(TenantNotHeld.unrepeatable(failure)))
                  .thenApply(
                      record ->
                          erasures.withCancelledEffects(
                              state.answer(record, caller, committed.position()), record, caller));
            });
  }

  /**
   * Executes an effect's {@code send} or return in the current unit of work, which can hold only
   * one request. It must be called on the writer's thread.
   */
  public void executeForEffect(PreparedRequest request, String effectId) {
    writer.handleNow(newRecord(request, null, effectId, null));
  }

  /**
   * As {@link #executeForEffect}, for a sender that applies events of its own to the unit of work.
   */
  public Status executeObserved(PreparedRequest request, Observer observer) {
    return writer.handleNow(newRecord(request, null, null, observer)).attempt().journal().status();
  }

  private void prefetch(List<SubmitRequest> batch) {
    if (!batch.isEmpty()) {
      view.receipts()
          .prefetch(
              batch.stream().flatMap(command -> command.request().receiptKey().stream()).toList());
      view.prefetch(
          new NamedInstances(view.program(), batch.stream().map(SubmitRequest::request).toList()));
    }
  }

  private RecordState route(PreparedRequest request, @Nullable AssignedRecord assigned) {
    if (assigned != null && assigned.triedElsewhere().getAsBoolean()) {
      StoredRecord own =
          StoredRecord.read(view.log(), request.actor().tenant(), assigned.recordId())
              .map(StoredRecord::asFirstDecided)
              .orElse(null);
      if (own != null) {
        return new RecordState(own, false, effectStatuses(own), erases(own), false);
      }
    }
    IdempotencyLookup.Retry retry = IdempotencyLookup.find(view, request).orElse(null);
    if (retry == null) {
      ExecuteRequest command = newRecord(request, assigned, null, null);
      AttemptResult result = writer.handleNow(command);
      var record = new StoredRecord(command.recordId(), List.of(result.attempt()), 0);
      return new RecordState(record, false, result.effectStatuses(), result.erases(), true);
    }
    StoredRecord earlier = retry.record();
    if (!IdempotencyLookup.resumes(request, earlier)) {
      return new RecordState(earlier, true, effectStatuses(earlier), erases(earlier), false);
    }
    AttemptResult result =
        writer.handleNow(new ResumeRequest(earlier.recordId(), retry.request(), now()));
    List<Attempt> attempts = new ArrayList<>(earlier.attempts());
    attempts.add(result.attempt());
    Map<String, String> statuses = effectStatuses(earlier);
    statuses.putAll(result.effectStatuses());
    return new RecordState(
        new StoredRecord(earlier.recordId(), attempts, 0),
        false,
        statuses,
        result.erases() || erases(earlier),
        true);
  }

  private boolean erases(StoredRecord record) {
    return view.program().blueprint().hasSubjects() && !record.erasures(view.log()).isEmpty();
  }

  private ExecuteRequest newRecord(
      PreparedRequest request,
      @Nullable AssignedRecord assigned,
      @Nullable String sendingEffect,
      @Nullable Observer observer) {
    Instant now = now();
    String recordId = assigned == null ? TimeOrderedIds.next(now) : assigned.recordId();
    return new ExecuteRequest(recordId, request, now, sendingEffect, observer);
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MICROS);
  }

  private Map<String, String> effectStatuses(StoredRecord record) {
    String tenant = record.firstSeed().actor().tenant();
    Map<String, String> statuses = new HashMap<>();
    for (Decision.PlannedEffect effect : record.collect(ActionJournal::effects)) {
      statuses.put(effect.effectId(), listener.effectStatus(tenant, effect.effectId()));
    }
    return statuses;
  }
}

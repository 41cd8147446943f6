package dev.docket.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.Status;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.BulkResult;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.action.execution.ActionExecutor;
import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.action.execution.NamedInstances;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gives instances their turns, on the writer's thread. A step names the cursor that it follows, and
 * moves the cursor in the unit of work of its request's record. So an instance has one turn,
 * whether it commits or is refused, however many nodes send the step and however often.
 */
public final class JobSteps {
  private final WriterGateway writer;
  private final ExecutionView view;
  private final JobService jobs;
  private final ActionExecutor actions;

  /** How a step ended. Only {@link #ADVANCED} moves the cursor. */
  public enum Outcome {
    ADVANCED,
    /** The instance or the program has changed since the selection. */
    STALE,
    /** The request met a fault or a time limit, which may pass. */
    FAULT,
    /** The job has ended, or its cursor is elsewhere. */
    SUPERSEDED
  }

  /** A step's outcome, and how long the writer worked on it. */
  public record Result(Outcome outcome, long nanos) {}

  /**
   * What the steps from one selection share.
   *
   * @param generation the program that the selection was made under
   * @param request a caller's, or else null
   * @param schedule as that program has it, or else null
   */
  public record Batch(
      JobKey job,
      JobEvent.Terms terms,
      long generation,
      @Nullable BulkRequest request,
      @Nullable Schedule schedule) {}

  /**
   * One instance's turn.
   *
   * @param follows the cursor that the job must have
   * @param version the version that the instance must have, if any
   * @param lastTry whether a fault counts as a refusal
   */
  public record Step(
      Batch batch, @Nullable String follows, String id, @Nullable Long version, boolean lastTry)
      implements WriterCommand<Result> {

    @Override
    public String tenant() {
      return batch.job().tenant();
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }
  }

  public JobSteps(
      WriterGateway writer, ExecutionView view, JobService jobs, ActionExecutor actions) {
    this.writer = writer;
    this.view = view;
    this.jobs = jobs;
    this.actions = actions;
    writer.handle(
        Step.class,
        step -> {
          long startedNanos = view.workedNanos();
          Outcome outcome = handle(step);
          return new Result(outcome, view.workedNanos() - startedNanos);
        });
    writer.beforeBatch(Step.class, this::prefetch);
  }

  public CompletableFuture<Result> send(Step step) {
    return writer.send(step);
  }

  /** The request that a caller's job makes for one instance. */
  public static ActionRequest request(BulkRequest request, String id) {
    return ActionRequest.of(
        new ActionCommand(request.action(), id, null, request.payload(), Map.of()));
  }

  private void prefetch(List<Step> steps) {
    if (!steps.isEmpty()) {
      var named = new NamedInstances(view.program());
      steps.forEach(
          step -> named.addTarget(step.tenant(), step.batch().terms().action(), step.id()));
      view.prefetch(named);
    }
  }

  private Outcome handle(Step step) {
    Batch batch = step.batch();
    JobState state = jobs.load(batch.job());
    if (!state.standsAt(step.follows(), batch.terms())) {
      return Outcome.SUPERSEDED;
    }
    if (view.program().generation() != batch.generation() || hasChanged(step)) {
      return Outcome.STALE;
    }
    Optional<PreparedRequest> request;
    try {
      request = prepare(step, state);
    } catch (RefusedException unusable) {
      return advance(step, BulkResult.Status.REFUSED, unusable.problem(), null);
    }
    if (request.isEmpty()) {
      return advance(step, BulkResult.Status.SKIPPED, null, null);
    }
    Status status =
        actions.executeObserved(
            request.get(),
            (recordId, decided) -> {
              if (decided == Status.COMMITTED) {
                advance(step, BulkResult.Status.COMMITTED, null, recordId);
              } else if (decided != Status.FAILED || step.lastTry()) {
                advance(step, BulkResult.Status.REFUSED, null, recordId);
              }
            });
    return status == Status.FAILED && !step.lastTry() ? Outcome.FAULT : Outcome.ADVANCED;
  }

  private boolean hasChanged(Step step) {
    Long version = step.version();
    if (version == null) {
      return false;
    }
    EffectiveBlueprint program = view.program().blueprint();
    Entity entity =
        program.entity(
            requireNonNull(program.actions().get(step.batch().terms().action())).entity());
    return view.state(step.tenant()).find(entity, step.id()).orElseThrow().version() != version;
  }

  /** Empty if the instance no longer meets its schedule's condition. */
  private Optional<PreparedRequest> prepare(Step step, JobState state) {
    Batch batch = step.batch();
    Schedule schedule = batch.schedule();
    Actor actor = batch.terms().actor();
    Optional<ActionRequest> request =
        schedule == null
            ? Optional.of(
                request(requireNonNull(batch.request()), step.id())
                    .withSource("job:" + batch.job().id()))
            : new ScheduledCall(view.program().blueprint(), schedule, view.state(step.tenant()))
                .request(actor, step.id(), requireNonNull(state.start().firing()).at());
    return request.map(
        sent ->
            PreparedRequest.of(
                actor,
                sent.withLineage(
                    new ActionRequest.Lineage(
                        batch.job().id(), null, batch.terms().traceparent()))));
  }

  private Outcome advance(
      Step step, BulkResult.Status status, @Nullable Problem error, @Nullable String recordId) {
    writer.handleNow(
        new JobCommand.AdvanceJob(
            step.batch().job(), new JobEvent.Advanced(step.id(), status, error), recordId));
    return Outcome.ADVANCED;
  }
}

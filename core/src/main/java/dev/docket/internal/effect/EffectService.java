package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionRequest;
import dev.docket.action.Status;
import dev.docket.effect.CancelEffect;
import dev.docket.effect.EffectStatus;
import dev.docket.effect.RetryEffect;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.context.ReturnScope;
import dev.docket.internal.action.execution.ActionExecutor;
import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.support.NameRules;
import dev.docket.port.Outcome;
import dev.docket.port.ResultFilter;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.axonframework.modelling.command.Aggregate;
import org.axonframework.modelling.command.AggregateNotFoundException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A dispatcher's and an operator's side of the writer. An effect's {@code send} or return is
 * decided in the unit of work that notes it on the effect, so it can neither be committed twice nor
 * race with a cancellation.
 */
public final class EffectService {
  /** Before the effect's id, this is the {@code source} of the requests that it sends. */
  public static final String SOURCE = "effect:";

  private final WriterGateway writer;
  private final ExecutionView view;
  private final ActionExecutor actions;
  private final EffectPlanner recorder;
  private final Clock clock;

  /** The right to make one attempt, until a time, with what its adapter is told of the effect. */
  public record Lease(
      int attempt, Instant until, List<String> completed, ResultFilter resultFilter) {}

  /** Something done to one effect on the writer's thread. */
  private record Step<R>(
      String tenant, String effectId, BiFunction<Aggregate<Effect>, Instant, R> work)
      implements WriterCommand<R> {
    @Override
    public boolean maySpeculate() {
      return true;
    }
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // One handler serves steps of every result type.
  public EffectService(
      WriterGateway writer,
      ExecutionView view,
      ActionExecutor actions,
      EffectPlanner recorder,
      Clock clock) {
    this.writer = writer;
    this.view = view;
    this.actions = actions;
    this.recorder = recorder;
    this.clock = clock;
    writer.handle((Class<Step<Object>>) (Class) Step.class, this::take);
  }

  /** Empty if no attempt is due, as when another node was quicker. */
  public CompletableFuture<Optional<Lease>> lease(String tenant, String effectId, Duration length) {
    return writer.send(
        new Step<>(
            tenant,
            effectId,
            (effect, now) -> {
              recheckWhile(tenant, effect, now);
              Instant until = now.plus(length);
              EffectState state = effect.invoke(Effect::snapshot);
              return effect
                  .invoke(root -> root.lease(now, until))
                  .map(
                      attempt ->
                          new Lease(
                              attempt,
                              until,
                              state.progress().completed(),
                              resultFilter(state.plan())));
            }));
  }

  /** Gives up the lease of an attempt whose process has died. */
  public CompletableFuture<EffectState> interrupt(String tenant, String effectId, int attempt) {
    return change(
        tenant, effectId, (effect, now) -> effect.execute(root -> root.interrupt(now, attempt)));
  }

  /** Ends an attempt, unless its lease has passed to another. It is safe to repeat. */
  public CompletableFuture<EffectState> settle(
      EffectEnvelope envelope, int attempt, Outcome outcome) {
    return change(
        envelope.tenant(),
        envelope.planned().effectId(),
        (effect, now) -> {
          if (!effect.invoke(root -> root.isAwaitingOutcome(attempt))) {
            return;
          }
          if (!(outcome instanceof Outcome.Send)) {
            effect.execute(root -> root.settle(now, outcome, null));
            return;
          }
          recheckWhile(envelope.tenant(), effect, now);
          EffectState state = effect.invoke(Effect::snapshot);
          BiConsumer<Outcome, @Nullable String> note =
              (decided, sent) -> effect.execute(root -> root.settle(now, decided, sent));
          if (state.closed()) {
            note.accept(
                Outcome.permanent("CANCELLED", "It was cancelled before its action was sent."),
                null);
          } else {
            submit(envelope, state, () -> requireNonNull(envelope.planned().send()), note);
          }
        });
  }

  /** Sends {@code onSuccess} or {@code onFailure}, if one is due. It is safe to repeat. */
  public CompletableFuture<EffectState> sendReturn(EffectEnvelope envelope) {
    return change(
        envelope.tenant(),
        envelope.planned().effectId(),
        (effect, now) -> {
          recheckWhile(envelope.tenant(), effect, now);
          EffectState state = effect.invoke(Effect::snapshot);
          if (state.returnIs(ReturnStatus.PENDING) && !requireNonNull(state.dueAt()).isAfter(now)) {
            submit(
                envelope,
                state,
                () -> evaluateReturn(envelope, state),
                (decided, sent) -> effect.execute(root -> root.settleReturn(now, decided, sent)));
          }
        });
  }

  public CompletableFuture<EffectState> retry(RetryEffect command) {
    return operate(
        command.actor(), command.effectId(), (root, now) -> root.retry(now, command.actor().id()));
  }

  public CompletableFuture<EffectState> cancel(CancelEffect command) {
    return operate(
        command.actor(), command.effectId(), (root, now) -> root.cancel(now, command.actor().id()));
  }

  private CompletableFuture<EffectState> operate(
      Actor operator, String effectId, BiConsumer<Effect, Instant> order) {
    operator.require(Roles.OPERATOR);
    if (!NameRules.isValid(effectId, FieldValues.MAX_ID_LENGTH)) {
      throw notFound();
    }
    return change(
        operator.tenant(),
        effectId,
        (effect, now) -> effect.execute(root -> order.accept(root, now)));
  }

  private CompletableFuture<EffectState> change(
      String tenant, String effectId, BiConsumer<Aggregate<Effect>, Instant> work) {
    return writer.send(
        new Step<>(
            tenant,
            effectId,
            (effect, now) -> {
              work.accept(effect, now);
              return effect.invoke(Effect::snapshot);
            }));
  }

  private <R> R take(Step<R> step) {
    Aggregate<Effect> effect;
    try {
      effect = recorder.load(step.tenant(), step.effectId());
    } catch (AggregateNotFoundException unknown) {
      throw notFound();
    }
    return step.work().apply(effect, clock.instant().truncatedTo(ChronoUnit.MICROS));
  }

  /**
   * Actions cancel as they commit. This catches what a deployment changed: a formula, or an
   * entity's existence.
   */
  private void recheckWhile(String tenant, Aggregate<Effect> effect, Instant now) {
    EffectState state = effect.invoke(Effect::snapshot);
    if (state.watching()
        && state.plan().generation() != view.program().generation()
        && !recorder.whileEvaluator().holdsNow(tenant, state.plan())) {
      effect.execute(root -> root.cancelByWhile(now, null));
    }
  }

  private EffectDeclaration declaration(EffectEvent.Planned plan) {
    return requireNonNull(
            recorder
                .whileEvaluator()
                .program(plan.generation())
                .blueprint()
                .actions()
                .get(plan.action()))
        .effect(plan.name());
  }

  private ResultFilter resultFilter(EffectEvent.Planned plan) {
    if (!plan.onSuccess()) {
      return ResultFilter.of(List.of());
    }
    ActionCall call = requireNonNull(declaration(plan).onSuccess());
    return ResultFilter.of(
        Stream.concat(Stream.ofNullable(call.id()), call.payload().values().stream())
            .flatMap(expression -> expression.paths().stream())
            .toList());
  }

  private Decision.EvaluatedCall evaluateReturn(EffectEnvelope envelope, EffectState state) {
    EffectDeclaration declared = declaration(state.plan());
    ObjectNode scope = requireNonNull(envelope.planned().scope());
    return state.status() == EffectStatus.DELIVERED
        ? ReturnScope.evaluate(
            requireNonNull(declared.onSuccess()),
            scope,
            "result",
            requireNonNullElse(state.progress().result(), Json.NODES.nullNode()))
        : ReturnScope.evaluate(
            requireNonNull(declared.onFailure()),
            scope,
            "failure",
            Json.tree(requireNonNull(state.progress().failure())));
  }

  /** Executes an ordinary request as the system, and notes what came of it inside its record. */
  private void submit(
      EffectEnvelope envelope,
      EffectState state,
      Supplier<Decision.EvaluatedCall> command,
      BiConsumer<Outcome, @Nullable String> note) {
    PreparedRequest request;
    try {
      request =
          PreparedRequest.of(
              Actor.system(envelope.tenant()),
              ActionRequest.of(
                      RenameTranslator.translate(
                          command.get(),
                          recorder.whileEvaluator().program(state.plan().generation()),
                          view.program()))
                  .withSource(SOURCE + envelope.planned().effectId())
                  .withLineage(
                      new ActionRequest.Lineage(envelope.correlationId(), envelope.recordId())));
    } catch (RefusedException noRequest) {
      note.accept(
          Outcome.permanent(noRequest.problem().code(), noRequest.problem().message()), null);
      return;
    }
    actions.executeWithin(
        request,
        (recordId, seed, decision) -> {
          note.accept(outcome(recordId, decision), recordId);
          return recorder.follow(recordId, seed, decision, state.plan().descent());
        });
  }

  private static Outcome outcome(String recordId, Decision decision) {
    Problem error = decision.error();
    if (error == null) {
      ObjectNode result = (ObjectNode) Json.tree(decision.results().get(0));
      return new Outcome.Delivered(result.put("recordId", recordId));
    }
    return decision.status() == Status.FAILED
        ? Outcome.passing(error.code(), error.message())
        : Outcome.permanent(error.code(), error.message());
  }

  static RefusedException notFound() {
    return ErrorCode.NOT_FOUND.refusal("There is no such effect.");
  }
}

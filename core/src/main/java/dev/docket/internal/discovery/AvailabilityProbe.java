package dev.docket.internal.discovery;

import static dev.docket.internal.action.decision.context.ScopeBinding.reads;

import dev.docket.action.ActionRequest;
import dev.docket.decision.Stage;
import dev.docket.discovery.GetCapabilities;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.pipeline.Decider;
import dev.docket.internal.action.explanation.HiddenRefusal;
import dev.docket.internal.action.explanation.ReadAccess;
import dev.docket.internal.action.explanation.TaintAnalysis;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Policy;
import dev.docket.internal.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Finds why a caller could not take an action now, as far as they may be told. */
public final class AvailabilityProbe {
  /** A refusal that depends on values which the caller cannot read. */
  public record HiddenVerdict(Submission submission, Trace trace, Problem error) {}

  private final EffectiveBlueprint program;
  private final GetCapabilities request;
  private final State state;
  private final Consumer<HiddenVerdict> listener;
  private final DecisionInputs inputs;
  private final ReadAccess access;

  AvailabilityProbe(
      EffectiveBlueprint program,
      GetCapabilities request,
      Instant now,
      State state,
      Consumer<HiddenVerdict> listener) {
    this.program = program;
    this.request = request;
    this.state = state;
    this.listener = listener;
    Supplier<String> noIds =
        () -> {
          throw new IllegalStateException("A probe makes no id");
        };
    this.inputs =
        new DecisionInputs(request.actor(), now, noIds, ExternalChecks.NONE, state.language());
    this.access = ReadAccess.in(program, request.actor(), now, state);
  }

  /**
   * Returns the refusal that the action would meet. A probe skips checks that read the input or
   * call an adapter. If those could deny the caller access to the instance, later checks are
   * reported only when the caller can read all that they read, since even a pass would reveal a
   * hidden value.
   */
  Optional<Problem> refusal(ActionDeclaration action) {
    var trace = new Trace();
    Optional<Problem> refusal =
        Decider.probe(program, action.name(), request.id(), inputs, state, trace);
    if (refusal.isEmpty() || request.id() == null || isAboutAccess(refusal.orElseThrow(), trace)) {
      return refusal;
    }
    var command =
        new Submission.Command(action.name(), request.id(), null, Json.object(), Map.of());
    var submission = new Submission(List.of(command), ActionRequest.Atomicity.REQUEST, 0, null);
    TaintAnalysis taint = TaintAnalysis.of(program, submission, trace, access);
    if (leavesAccessOpen(action) && taint.hidesChecks(action)) {
      return Optional.empty();
    }
    refusal
        .filter(error -> HiddenRefusal.dependsOnHiddenValues(trace, error, taint))
        .ifPresent(error -> listener.accept(new HiddenVerdict(submission, trace, error)));
    return refusal;
  }

  /**
   * An {@code allow} that fails to evaluate does not count, since its error can reveal which field
   * is absent.
   */
  private static boolean isAboutAccess(Problem error, Trace trace) {
    return !error.is(ErrorCode.EXPRESSION_FAILED)
        && trace.failure().orElseThrow().stage().compareTo(Stage.ALLOW) <= 0;
  }

  private static boolean leavesAccessOpen(ActionDeclaration action) {
    return (action.allow() != null && isSkipped(action.allow()))
        || action.policies().stream().anyMatch(AvailabilityProbe::leavesAccessOpen);
  }

  /** A policy that reads only the input cannot be about who may access the instance. */
  private static boolean leavesAccessOpen(Policy policy) {
    if (policy instanceof Policy.Inline inline) {
      Expression condition = inline.check().condition();
      return !condition.boundFunctions().isEmpty()
          || (reads(condition, "input")
              && (reads(condition, "self") || reads(condition, "before")));
    }
    return true;
  }

  private static boolean isSkipped(Expression condition) {
    return reads(condition, "input") || !condition.boundFunctions().isEmpty();
  }
}

package dev.docket.discovery;

import dev.docket.action.ActionRequest;
import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Policy;
import dev.docket.decision.Advice;
import dev.docket.decision.Circumstances;
import dev.docket.decision.Decider;
import dev.docket.decision.Stage;
import dev.docket.decision.Submission;
import dev.docket.decision.Trace;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.explanation.HiddenRefusal;
import dev.docket.explanation.ReadAccess;
import dev.docket.explanation.TaintAnalysis;
import dev.docket.expression.Expression;
import dev.docket.json.Json;
import dev.docket.state.State;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Finds why a caller could not take an action now, as far as they may be told. */
public final class Availability {
  /** A refusal that depends on values which the caller cannot read. */
  public record Hidden(Submission submission, Trace trace, Problem error) {}

  private final EffectiveBlueprint program;
  private final GetCapabilities request;
  private final State state;
  private final Consumer<Hidden> listener;
  private final Circumstances circumstances;
  private final ReadAccess access;

  Availability(
      EffectiveBlueprint program,
      GetCapabilities request,
      Instant now,
      State state,
      Consumer<Hidden> listener) {
    this.program = program;
    this.request = request;
    this.state = state;
    this.listener = listener;
    Supplier<String> noIds =
        () -> {
          throw new IllegalStateException("A probe makes no id");
        };
    this.circumstances = new Circumstances(request.actor(), now, noIds, Advice.NONE);
    this.access = ReadAccess.in(program, request.actor(), now, state);
  }

  /**
   * Returns the refusal that the action would meet. A probe skips checks that read the input or
   * call an adapter. If those could deny the caller access to the instance, later checks are
   * reported only when the caller can read all that they read, since even a pass would reveal a
   * hidden value.
   */
  Optional<Problem> obstacle(ActionDeclaration action) {
    var trace = new Trace();
    Optional<Problem> obstacle =
        Decider.probe(program, action.name(), request.id(), circumstances, state, trace);
    if (obstacle.isEmpty()
        || request.id() == null
        || isAboutAccess(obstacle.orElseThrow(), trace)) {
      return obstacle;
    }
    var order = new Submission.Order(action.name(), request.id(), null, Json.object(), Map.of());
    var submission = new Submission(List.of(order), ActionRequest.Atomicity.REQUEST, 0, null);
    TaintAnalysis taint = TaintAnalysis.of(program, submission, trace, access);
    if (leavesAccessOpen(action) && taint.hidesChecks(action)) {
      return Optional.empty();
    }
    obstacle
        .filter(error -> HiddenRefusal.is(trace, error, taint))
        .ifPresent(error -> listener.accept(new Hidden(submission, trace, error)));
    return obstacle;
  }

  /**
   * An {@code allow} that fails to evaluate does not count, since its error can reveal which field
   * is absent.
   */
  private static boolean isAboutAccess(Problem error, Trace trace) {
    return !error.is(ErrorCode.EXPRESSION_FAILED)
        && HiddenRefusal.failure(trace).orElseThrow().stage().compareTo(Stage.ALLOW) <= 0;
  }

  private static boolean leavesAccessOpen(ActionDeclaration action) {
    return (action.allow() != null && reads(action.allow(), "input"))
        || action.policies().stream().anyMatch(Availability::leavesAccessOpen);
  }

  /** A policy that reads only the input cannot be about who may access the instance. */
  private static boolean leavesAccessOpen(Policy policy) {
    if (policy instanceof Policy.Written written) {
      Expression condition = written.check().condition();
      return reads(condition, "input") && (reads(condition, "self") || reads(condition, "before"));
    }
    return true;
  }

  private static boolean reads(Expression expression, String variable) {
    return expression.paths().stream().anyMatch(path -> (path + ".").startsWith(variable + "."));
  }
}

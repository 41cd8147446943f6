package dev.docket.internal.action.decision.context;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LazyList;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Evaluates expressions and checks for one command on one instance, and reports them to the trace.
 * Each refusal must leave exactly one failed check in the trace, because explanations look for it.
 */
public record CheckEvaluator(Trace trace, Trace.Command command, @Nullable InstanceKey instance) {

  /** Stands for the value of an expression that needs an erased one. */
  private static final Object ERASED = new Object();

  /** Traces a failed check that has no expression, and returns the refusal to throw. */
  public StageRefusal refuse(Stage stage, Problem problem) {
    return refuse(stage, stage.condition(), Map.of(), problem);
  }

  public StageRefusal refuse(
      Stage stage, String condition, Map<String, ?> values, Problem problem) {
    String token = requireNonNullElse(problem.token(), command.action());
    traceCheck(stage, token, condition, false, Set.of(), values);
    return new StageRefusal(problem, command.index());
  }

  /** Refuses with the error unless the condition is true. */
  public void require(
      Stage stage,
      String token,
      Expression condition,
      EvaluationScope scope,
      Supplier<Problem> error) {
    Map<String, @Nullable Object> seen = newValues();
    boolean passed =
        truth(stage, token, condition, evaluate(stage, token, condition, scope, seen, false), seen);
    if (trace.isOn()) {
      traceCheck(stage, token, condition.source(), passed, condition.paths(), seen);
    }
    if (!passed) {
      throw new StageRefusal(error.get(), command.index());
    }
  }

  /**
   * Whether a {@code when} is absent or true. It is not a check, so false is not traced as a
   * failure. One that needs an erased value is false.
   */
  public boolean applies(
      Stage stage, String token, @Nullable Expression when, EvaluationScope scope) {
    if (when == null) {
      return true;
    }
    Map<String, @Nullable Object> seen = newValues();
    Object value = evaluate(stage, token, when, scope, seen, true);
    return value != ERASED && truth(stage, token, when, value, seen);
  }

  /** A value that would be made from an erased one is null. */
  public @Nullable Object evaluate(
      Stage stage, String token, Expression expression, EvaluationScope scope) {
    Object value = evaluate(stage, token, expression, scope, newValues(), true);
    return value == ERASED ? null : value;
  }

  /** Evaluates each member of a payload or an output. */
  public ObjectNode evaluateAll(
      Stage stage, String token, Map<String, Expression> members, EvaluationScope scope) {
    ObjectNode object = Json.object();
    members.forEach(
        (name, expression) ->
            object.set(name, ExpressionJson.of(evaluate(stage, token, expression, scope))));
    return object;
  }

  /** Evaluates a call's id and payload, as a caller would send them. */
  public Decision.EvaluatedCall evaluateCall(Stage stage, ActionCall call, EvaluationScope scope) {
    String id = null;
    if (call.id() != null) {
      JsonNode value = ExpressionJson.of(evaluate(stage, call.token(), call.id(), scope));
      if (!value.isString()) {
        throw failed(stage, call.token(), call.id(), "it is neither an instance nor an id");
      }
      id = value.stringValue();
    }
    ObjectNode payload = Json.object();
    for (Map.Entry<String, Expression> input : call.payload().entrySet()) {
      Object value = evaluate(stage, call.token(), input.getValue(), scope);
      payload.set(
          input.getKey(), ExpressionJson.input(call.inputTypes().get(input.getKey()), value));
    }
    return new Decision.EvaluatedCall(call.action(), id, payload);
  }

  /** Refuses because an expression has no usable value. */
  public StageRefusal failed(Stage stage, String token, Expression expression, String cause) {
    return failed(stage, token, expression, cause, Map.of());
  }

  public void traceCheck(
      Stage stage,
      String token,
      String expression,
      boolean passed,
      Set<String> paths,
      Map<String, ?> values) {
    if (trace.isOn()) {
      trace.addCheck(
          new Trace.CheckResult(
              command,
              instance,
              stage,
              token,
              expression,
              passed,
              paths,
              ExpressionJson.object(values)));
    }
  }

  /** Runs an evaluation that is part of no decision, and throws its refusal as a request's. */
  public static <T> T outsideDecision(String whose, Supplier<T> evaluation) {
    try {
      return evaluation.get();
    } catch (StageRefusal refusal) {
      throw new RefusedException(refusal.problem());
    } catch (StepBudget.Exhausted exhausted) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(
          whose + " expressions may take at most " + DecisionLimits.STEPS + " steps.");
    } catch (DecisionLimits.ExceededException exceeded) {
      throw ErrorCode.BUDGET_EXCEEDED.refusal(requireNonNull(exceeded.getMessage()));
    }
  }

  public static Problem expressionFailed(String token, String cause) {
    String sentence = cause.endsWith(".") ? cause : cause + ".";
    String message = "An expression of " + token + " has no value: " + sentence;
    return ErrorCode.EXPRESSION_FAILED.problem(message).withToken(token);
  }

  /**
   * Where the values of sub-expressions are collected. Nothing is put in it unless tracing is on.
   */
  private Map<String, @Nullable Object> newValues() {
    return trace.isOn() ? new LinkedHashMap<>() : Map.of();
  }

  /** A trace reads nothing that the decision did not. */
  private static @Nullable Object shown(@Nullable Object value) {
    return value instanceof LazyList<?> lazy ? lazy.readSoFar() : value;
  }

  private boolean truth(
      Stage stage,
      String token,
      Expression condition,
      @Nullable Object value,
      Map<String, @Nullable Object> seen) {
    if (value instanceof Boolean truth) {
      return truth;
    }
    throw failed(stage, token, condition, "it is neither true nor false", seen);
  }

  private @Nullable Object evaluate(
      Stage stage,
      String token,
      Expression expression,
      EvaluationScope scope,
      Map<String, @Nullable Object> seen,
      boolean mayBeErased) {
    try {
      return trace.isOn()
          ? expression.evaluate(scope, (text, value) -> seen.put(text, shown(value)))
          : expression.evaluate(scope);
    } catch (ExpressionFailure failure) {
      if (mayBeErased && failure.isErasedField()) {
        return ERASED;
      }
      throw failed(stage, token, expression, requireNonNull(failure.getMessage()), seen);
    }
  }

  private StageRefusal failed(
      Stage stage, String token, Expression expression, String cause, Map<String, ?> seen) {
    traceCheck(stage, token, expression.source(), false, expression.paths(), seen);
    return new StageRefusal(expressionFailed(token, cause), command.index());
  }
}

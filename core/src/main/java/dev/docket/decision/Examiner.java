package dev.docket.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.expression.Expression;
import dev.docket.expression.ExpressionFailure;
import dev.docket.expression.Scope;
import dev.docket.json.Json;
import dev.docket.state.InstanceKey;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Evaluates expressions and checks for one command on one instance, and reports them to the trace.
 * Each refusal must leave exactly one failed check in the trace, because explanations look for it.
 */
record Examiner(Trace trace, Trace.Command command, @Nullable InstanceKey instance) {

  /** Traces a passed check that has no expression. */
  void pass(Stage stage, String token) {
    note(stage, token, stage.condition(), true, Set.of(), Map.of());
  }

  /** Traces a failed check that has no expression, and returns the refusal to throw. */
  Refusal refuse(Stage stage, Problem problem) {
    return refuse(stage, stage.condition(), Map.of(), problem);
  }

  Refusal refuse(Stage stage, String condition, Map<String, ?> values, Problem problem) {
    note(
        stage,
        requireNonNullElse(problem.token(), command.action()),
        condition,
        false,
        Set.of(),
        values);
    return new Refusal(problem, command.index());
  }

  /** Refuses with the error unless the condition is true. */
  void require(
      Stage stage, String token, Expression condition, Scope scope, Supplier<Problem> error) {
    Map<String, @Nullable Object> seen = trace.isOn() ? new LinkedHashMap<>() : Map.of();
    boolean passed = truth(stage, token, condition, scope, seen);
    if (trace.isOn()) {
      note(stage, token, condition.source(), passed, condition.paths(), seen);
    }
    if (!passed) {
      throw new Refusal(error.get(), command.index());
    }
  }

  /**
   * Whether a {@code when} is absent or true. It is not a check, so false is not traced as a
   * failure.
   */
  boolean applies(Stage stage, String token, @Nullable Expression when, Scope scope) {
    return when == null
        || truth(stage, token, when, scope, trace.isOn() ? new LinkedHashMap<>() : Map.of());
  }

  @Nullable Object evaluate(Stage stage, String token, Expression expression, Scope scope) {
    return evaluate(
        stage, token, expression, scope, trace.isOn() ? new LinkedHashMap<>() : Map.of());
  }

  /** Evaluates each member of a payload or an output. */
  ObjectNode evaluateAll(Stage stage, String token, Map<String, Expression> members, Scope scope) {
    ObjectNode object = Json.object();
    members.forEach(
        (name, expression) ->
            object.set(name, WireForm.of(evaluate(stage, token, expression, scope))));
    return object;
  }

  Refusal failed(Stage stage, String token, Expression expression, String cause) {
    return failed(stage, token, expression, cause, Map.of());
  }

  void note(
      Stage stage,
      String token,
      String expression,
      boolean passed,
      Set<String> paths,
      Map<String, ?> values) {
    if (trace.isOn()) {
      trace.found(
          new Trace.Finding(
              command, instance, stage, token, expression, passed, paths, WireForm.object(values)));
    }
  }

  static Problem expressionFailed(String token, String cause) {
    return ErrorCode.EXPRESSION_FAILED
        .problem(
            "An expression of "
                + token
                + " has no value: "
                + cause
                + (cause.endsWith(".") ? "" : "."))
        .withToken(token);
  }

  private boolean truth(
      Stage stage,
      String token,
      Expression condition,
      Scope scope,
      Map<String, @Nullable Object> seen) {
    if (evaluate(stage, token, condition, scope, seen) instanceof Boolean truth) {
      return truth;
    }
    throw failed(stage, token, condition, "it is neither true nor false", seen);
  }

  private @Nullable Object evaluate(
      Stage stage,
      String token,
      Expression expression,
      Scope scope,
      Map<String, @Nullable Object> seen) {
    try {
      return trace.isOn() ? expression.evaluate(scope, seen::put) : expression.evaluate(scope);
    } catch (ExpressionFailure failure) {
      throw failed(stage, token, expression, requireNonNull(failure.getMessage()), seen);
    }
  }

  private Refusal failed(
      Stage stage, String token, Expression expression, String cause, Map<String, ?> seen) {
    note(stage, token, expression.source(), false, expression.paths(), seen);
    return new Refusal(expressionFailed(token, cause), command.index());
  }
}

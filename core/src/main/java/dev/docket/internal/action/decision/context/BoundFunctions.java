package dev.docket.internal.action.decision.context;

import static java.util.Objects.requireNonNull;

import dev.docket.decision.FunctionCall;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls a function that an adapter answers, and checks the answer against its declared type. */
final class BoundFunctions {
  private BoundFunctions() {}

  /** An answer that does not fit is the adapter's fault, and so is thrown like its other faults. */
  static @Nullable Object call(
      DeclaredFunction function,
      Map<String, Object> arguments,
      DecisionInputs inputs,
      StepBudget budget) {
    budget.spend(DecisionLimits.STEPS_PER_READ);
    Map<String, Object> values = new LinkedHashMap<>();
    arguments.forEach((name, value) -> values.put(name, plain(value)));
    var call =
        new FunctionCall(
            function.token(), requireNonNull(function.binding()), inputs.actor().tenant(), values);
    String digest =
        CanonicalJson.digest(
            Json.array()
                .add(function.token())
                .add(function.definition())
                .add(FieldValues.write(values)));
    JsonNode answer = inputs.externalChecks().answer(call, digest);
    try {
      return function.returns().convert(ReturnScope.plain(answer), budget);
    } catch (ExpressionFailure misfit) {
      throw new RefusedException(
          ErrorCode.ADAPTER_UNAVAILABLE
              .problem(
                  "The answer of %s to %s %s."
                      .formatted(call.binding(), function, misfit.getMessage()))
              .withToken(function.token()));
    }
  }

  /** An instance becomes its id, and a file what describes it. */
  private static Object plain(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(BoundFunctions::plain).toList();
    }
    if (value instanceof FileValue file) {
      return FileValue.MEMBERS.keySet().stream()
          .collect(
              Collectors.toUnmodifiableMap(name -> name, name -> requireNonNull(file.field(name))));
    }
    if (value instanceof Map<?, ?> row) {
      Map<Object, Object> members = new LinkedHashMap<>();
      row.forEach((name, member) -> members.put(name, plain(member)));
      return Collections.unmodifiableMap(members);
    }
    return value instanceof Struct instance ? instance.instanceId().orElseThrow() : value;
  }
}

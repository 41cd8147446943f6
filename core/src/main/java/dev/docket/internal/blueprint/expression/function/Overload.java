package dev.docket.internal.blueprint.expression.function;

import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One signature of a function or an operator, with its implementation. */
public record Overload(List<ParameterKind> parameters, ResultType typing, Body body) {
  /** The result's type for these arguments, or null if they do not fit after all. */
  interface ResultType {
    @Nullable ValueType of(List<ValueType> arguments, TypeRules types);
  }

  /** A result whose type does not depend on the arguments. */
  public record FixedResultType(ValueType type) implements ResultType {
    @Override
    public ValueType of(List<ValueType> arguments, TypeRules types) {
      return type;
    }
  }

  /**
   * Computes the result. It must charge the step budget for all work that grows with its arguments.
   */
  public interface Body {
    @Nullable Object apply(CallArguments arguments);
  }

  public @Nullable ValueType resultFor(List<ValueType> arguments, TypeRules types) {
    if (arguments.size() != parameters.size()) {
      return null;
    }
    for (int index = 0; index < arguments.size(); index++) {
      if (!parameters.get(index).mayTake(arguments.get(index))) {
        return null;
      }
    }
    return typing.of(arguments, types);
  }

  public boolean takes(CallArguments arguments) {
    for (int index = 0; index < parameters.size(); index++) {
      if (!parameters.get(index).takes(arguments.value(index))) {
        return false;
      }
    }
    return true;
  }
}

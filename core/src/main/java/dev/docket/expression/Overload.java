package dev.docket.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One signature of a function or an operator, with its implementation. */
record Overload(List<Kind> parameters, Typing typing, Body body) {
  /** The result's type for these arguments, or null if they do not fit after all. */
  interface Typing {
    @Nullable ValueType of(List<ValueType> arguments, Types types);
  }

  /** A result whose type does not depend on the arguments. */
  record Fixed(ValueType type) implements Typing {
    @Override
    public ValueType of(List<ValueType> arguments, Types types) {
      return type;
    }
  }

  /**
   * Computes the result. It must charge the step budget for all work that grows with its arguments.
   */
  interface Body {
    @Nullable Object apply(Arguments arguments);
  }

  @Nullable ValueType resultFor(List<ValueType> arguments, Types types) {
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

  boolean takes(Arguments arguments) {
    for (int index = 0; index < parameters.size(); index++) {
      if (!parameters.get(index).takes(arguments.value(index))) {
        return false;
      }
    }
    return true;
  }
}

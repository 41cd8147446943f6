package dev.docket.internal.blueprint.expression.function;

import dev.docket.internal.blueprint.expression.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Every function and operator whose operands are all evaluated, under the parser's names for them.
 * Of a name's overloads, the first that fits is the one called.
 */
public final class FunctionLibrary {
  public static final FunctionLibrary STANDARD = new FunctionLibrary();

  private final Map<String, List<Overload>> overloads = new HashMap<>();

  private FunctionLibrary() {
    NumberFunctions.addTo(this);
    TextFunctions.addTo(this);
    TimeFunctions.addTo(this);
    ListFunctions.addTo(this);
    ComparisonFunctions.addTo(this);
  }

  void add(String name, ValueType result, Overload.Body body, ParameterKind... parameters) {
    addGeneric(name, new Overload.FixedResultType(result), body, parameters);
  }

  void addGeneric(
      String name, Overload.ResultType typing, Overload.Body body, ParameterKind... parameters) {
    overloads
        .computeIfAbsent(name, unused -> new ArrayList<>())
        .add(new Overload(List.of(parameters), typing, body));
  }

  public List<Overload> named(String name) {
    return overloads.getOrDefault(name, List.of());
  }

  public Set<String> names() {
    return overloads.keySet();
  }
}

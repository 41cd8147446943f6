package dev.docket.internal.blueprint.expression.function;

import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Every function and operator whose operands are all evaluated, under the parser's names for them.
 * Of a name's overloads, the first that fits is the one called.
 *
 * <p>To add a function, register it in the {@code addTo} of the class for its operand type. A
 * replay must get the same result at the same cost, so to change either, branch on {@link
 * EvaluationFrame#isAtLeast} a new {@link LanguageVersion} and keep the old branch. Never remove an
 * overload, or add one ahead of another that takes the same values.
 */
public final class FunctionLibrary {
  public static final FunctionLibrary STANDARD = new FunctionLibrary();

  private final Map<String, List<Overload>> overloads = new HashMap<>();
  private final Map<Parameter, Consumer<String>> parsers = new HashMap<>();

  private final Set<String> variadic = new HashSet<>();

  private record Parameter(String function, int index) {}

  private FunctionLibrary() {
    NumberFunctions.addTo(this);
    TextFunctions.addTo(this);
    TimeFunctions.addTo(this);
    ListFunctions.addTo(this);
    ComparisonFunctions.addTo(this);
    MathFunctions.addTo(this);
    ListExtensions.addTo(this);
    BusinessDayFunctions.addTo(this);
    AllocationFunctions.addTo(this);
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

  /** Declares that several arguments stand for one list of them. */
  void addVariadic(String name) {
    variadic.add(name);
  }

  public boolean isVariadic(String name) {
    return variadic.contains(name);
  }

  /** Declares that a function parses a string argument, so that a literal can be checked early. */
  void addParser(String name, int index, Consumer<String> parser) {
    parsers.put(new Parameter(name, index), parser);
  }

  /** Throws {@link ExpressionFailure} if the function would fail to parse this argument. */
  public void checkLiteral(String name, int index, String text) {
    parsers.getOrDefault(new Parameter(name, index), unparsed -> {}).accept(text);
  }

  public List<Overload> named(String name) {
    return overloads.getOrDefault(name, List.of());
  }

  public Set<String> names() {
    return overloads.keySet();
  }
}

package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.NULL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.LIST;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.MAP;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.VALUE;

import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The comparisons, membership, negation, the lesser or greater of two, and {@code reveal}. */
final class ComparisonFunctions {
  private ComparisonFunctions() {}

  static void addTo(FunctionLibrary library) {
    library.add("!_", BOOLEAN, in -> !in.bool(0), ParameterKind.BOOLEAN);
    library.addGeneric(
        "_==_", ComparisonFunctions::equatable, ComparisonFunctions::equal, VALUE, VALUE);
    library.addGeneric("_!=_", ComparisonFunctions::equatable, in -> !equal(in), VALUE, VALUE);
    addOrder(library, "_<_", order -> order < 0);
    addOrder(library, "_<=_", order -> order <= 0);
    addOrder(library, "_>_", order -> order > 0);
    addOrder(library, "_>=_", order -> order >= 0);
    library.addGeneric(
        "@in",
        (given, types) ->
            types.comparable(given.get(0), ListFunctions.element(given.get(1))) ? BOOLEAN : null,
        in -> ValueComparison.contains(in.list(1), in.value(0), in.frame()),
        VALUE,
        LIST);
    library.addGeneric(
        "@in",
        (given, types) -> given.contains(DYNAMIC) || given.get(0) == STRING ? BOOLEAN : null,
        in ->
            ValueComparison.hasKey(
                in.map(1), ValueLimits.charge(in.value(0), in.budget()), in.frame()),
        VALUE,
        MAP);
    library.addGeneric("reveal", (given, types) -> given.get(0), in -> in.value(0), VALUE);
    library.addGeneric(
        "min", ComparisonFunctions::ordered, in -> in.value(order(in) <= 0 ? 0 : 1), VALUE, VALUE);
    library.addGeneric(
        "max", ComparisonFunctions::ordered, in -> in.value(order(in) >= 0 ? 0 : 1), VALUE, VALUE);
  }

  private static void addOrder(FunctionLibrary library, String operator, IntPredicate test) {
    Overload.ResultType typing = (given, types) -> ordered(given, types) == null ? null : BOOLEAN;
    library.addGeneric(operator, typing, in -> test.test(order(in)), VALUE, VALUE);
  }

  private static @Nullable ValueType equatable(List<ValueType> given, TypeRules types) {
    return types.comparable(given.get(0), given.get(1)) ? BOOLEAN : null;
  }

  private static @Nullable ValueType ordered(List<ValueType> given, TypeRules types) {
    return given.stream().allMatch(type -> type instanceof ValueType.Scalar && type != NULL)
        ? types.common(given.get(0), given.get(1))
        : null;
  }

  private static boolean equal(CallArguments in) {
    return ValueComparison.equal(in.value(0), in.value(1), in.frame());
  }

  private static int order(CallArguments in) {
    return ValueComparison.order(in.value(0), in.value(1), in.frame());
  }
}

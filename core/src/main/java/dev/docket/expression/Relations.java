package dev.docket.expression;

import static dev.docket.expression.Kind.LIST;
import static dev.docket.expression.Kind.MAP;
import static dev.docket.expression.Kind.VALUE;
import static dev.docket.expression.ValueType.Scalar.BOOLEAN;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.NULL;
import static dev.docket.expression.ValueType.Scalar.STRING;

import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The comparisons, membership, negation, and the lesser or greater of two. */
final class Relations {
  private Relations() {}

  static void addTo(Library library) {
    library.add("!_", BOOLEAN, in -> !in.truth(0), Kind.BOOLEAN);
    library.addGeneric("_==_", Relations::equatable, Relations::equal, VALUE, VALUE);
    library.addGeneric("_!=_", Relations::equatable, in -> !equal(in), VALUE, VALUE);
    addOrder(library, "_<_", order -> order < 0);
    addOrder(library, "_<=_", order -> order <= 0);
    addOrder(library, "_>_", order -> order > 0);
    addOrder(library, "_>=_", order -> order >= 0);
    library.addGeneric(
        "@in",
        (given, types) ->
            types.comparable(given.get(0), ListFunctions.element(given.get(1))) ? BOOLEAN : null,
        in -> Comparison.contains(in.list(1), in.value(0), in.frame()),
        VALUE,
        LIST);
    library.addGeneric(
        "@in",
        (given, types) -> given.contains(DYNAMIC) || given.get(0) == STRING ? BOOLEAN : null,
        in -> Comparison.hasKey(in.map(1), Sizes.paid(in.value(0), in.fuel()), in.frame()),
        VALUE,
        MAP);
    library.addGeneric(
        "min", Relations::ordered, in -> in.value(order(in) <= 0 ? 0 : 1), VALUE, VALUE);
    library.addGeneric(
        "max", Relations::ordered, in -> in.value(order(in) >= 0 ? 0 : 1), VALUE, VALUE);
  }

  private static void addOrder(Library library, String operator, IntPredicate test) {
    library.addGeneric(
        operator,
        (given, types) -> ordered(given, types) == null ? null : BOOLEAN,
        in -> test.test(order(in)),
        VALUE,
        VALUE);
  }

  private static @Nullable ValueType equatable(List<ValueType> given, Types types) {
    return types.comparable(given.get(0), given.get(1)) ? BOOLEAN : null;
  }

  private static @Nullable ValueType ordered(List<ValueType> given, Types types) {
    return given.stream().allMatch(type -> type instanceof ValueType.Scalar && type != NULL)
        ? types.common(given.get(0), given.get(1))
        : null;
  }

  private static boolean equal(Arguments in) {
    return Comparison.equal(in.value(0), in.value(1), in.frame());
  }

  private static int order(Arguments in) {
    return Comparison.order(in.value(0), in.value(1), in.frame());
  }
}

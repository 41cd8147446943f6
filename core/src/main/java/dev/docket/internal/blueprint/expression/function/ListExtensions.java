package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.function.ParameterKind.INTEGER;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.LIST;

import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LazyList;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** CEL's lists extension. Its {@code sortBy} is a macro, which sorts with {@link #sortedBy}. */
public final class ListExtensions {
  private ListExtensions() {}

  static void addTo(FunctionLibrary library) {
    Overload.ResultType same = (given, types) -> given.get(0);
    library.add("lists.range", new ListType(Scalar.INTEGER), ListExtensions::range, INTEGER);
    library.addGeneric("slice", same, ListExtensions::slice, LIST, INTEGER, INTEGER);
    library.addGeneric("reverse", same, ListExtensions::reverse, LIST);
    library.addGeneric(
        "sort",
        (given, types) ->
            ListFunctions.element(given.get(0)) instanceof Scalar ? given.get(0) : null,
        in -> sortedBy(in.list(0), in.list(0), in.frame()),
        LIST);
    library.addGeneric(
        "flatten", (given, types) -> flattened(given.get(0), 1), in -> flatten(in, 1), LIST);
    library.addGeneric(
        "flatten",
        (given, types) -> flattened(given.get(0), -1),
        in -> flatten(in, in.integer(1)),
        LIST,
        INTEGER);
  }

  /**
   * The elements in the order of their keys, and otherwise as they came. The cost is that of a
   * merge sort's worst case, so it does not depend on how the JDK sorts.
   */
  public static List<@Nullable Object> sortedBy(
      List<?> elements, List<?> keys, EvaluationFrame frame) {
    List<@Nullable Object> given = copy(elements, frame.budget);
    List<@Nullable Object> by = new ArrayList<>();
    for (Object key : keys) {
      by.add(ValueLimits.normalizeNumber(key));
      ValueComparison.order(by.get(by.size() - 1), by.get(0), frame); // Fails if there is no order.
    }
    for (int run = 1; run < by.size(); run *= 2) {
      ValueLimits.charge(by, frame.budget);
    }
    return IntStream.range(0, given.size())
        .boxed()
        .sorted((left, right) -> ValueComparison.compare(by.get(left), by.get(right), frame))
        .<@Nullable Object>map(given::get)
        .toList();
  }

  private static List<Long> range(CallArguments in) {
    if (in.integer(0) < 0) {
      throw new ExpressionFailure("lists.range() needs a length that is not negative");
    }
    in.budget().spend(Math.min(in.integer(0), Integer.MAX_VALUE));
    return LongStream.range(0, in.integer(0)).boxed().toList();
  }

  private static List<@Nullable Object> slice(CallArguments in) {
    long start = in.integer(1);
    long end = in.integer(2);
    if (start < 0 || start > end || end > LazyList.sizeUpTo(in.list(0), end)) {
      throw new ExpressionFailure("slice() needs a start and an end in order, within its list");
    }
    return IntStream.range((int) start, (int) end)
        .<@Nullable Object>mapToObj(index -> ValueLimits.charge(in.list(0).get(index), in.budget()))
        .toList();
  }

  private static List<@Nullable Object> reverse(CallArguments in) {
    List<@Nullable Object> elements = copy(in.list(0), in.budget());
    Collections.reverse(elements);
    return Collections.unmodifiableList(elements);
  }

  /** The type of a list with one level taken out, or with a number that is not yet known. */
  private static ValueType flattened(ValueType list, int levels) {
    ValueType element = ListFunctions.element(list);
    if (element instanceof ListType) {
      return levels == 1 ? element : new ListType(Scalar.DYNAMIC);
    }
    return new ListType(element);
  }

  private static List<@Nullable Object> flatten(CallArguments in, long levels) {
    if (levels < 0) {
      throw new ExpressionFailure("flatten() needs a depth that is not negative");
    }
    List<@Nullable Object> flat = new ArrayList<>();
    addElements(copy(in.list(0), in.budget()), levels, flat);
    return Collections.unmodifiableList(flat);
  }

  private static void addElements(List<?> list, long levels, List<@Nullable Object> flat) {
    for (Object element : list) {
      if (levels > 0 && element instanceof List<?> inner) {
        addElements(inner, levels - 1, flat);
      } else {
        flat.add(element);
      }
    }
  }

  private static List<@Nullable Object> copy(List<?> list, StepBudget budget) {
    List<@Nullable Object> copy = new ArrayList<>();
    for (Object element : list) {
      copy.add(ValueLimits.charge(element, budget));
    }
    return copy;
  }
}

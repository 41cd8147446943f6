package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DECIMAL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.INTEGER;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.NULL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.LIST;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.ListType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of whole lists and maps. */
final class ListFunctions {
  private ListFunctions() {}

  static void addTo(FunctionLibrary library) {
    library.add("dyn", DYNAMIC, in -> in.value(0), ParameterKind.VALUE);
    library.add("size", INTEGER, in -> (long) in.list(0).size(), LIST);
    library.add("size", INTEGER, in -> (long) in.map(0).size(), ParameterKind.MAP);
    Overload.ResultType common = (given, types) -> types.common(given.get(0), given.get(1));
    library.addGeneric("_+_", common, ListFunctions::concatenate, LIST, LIST);
    library.addGeneric("distinct", (given, types) -> given.get(0), ListFunctions::distinct, LIST);
    library.addGeneric("sum", ListFunctions::sumType, ListFunctions::sum, LIST);
    library.addGeneric("min", ListFunctions::extremeType, in -> extreme(in, -1), LIST);
    library.addGeneric("max", ListFunctions::extremeType, in -> extreme(in, 1), LIST);
    library.addGeneric("join", ListFunctions::joinType, ListFunctions::join, LIST);
    library.addGeneric(
        "join", ListFunctions::joinType, ListFunctions::join, LIST, ParameterKind.STRING);
  }

  static ValueType element(ValueType list) {
    return list instanceof ListType known ? known.element() : DYNAMIC;
  }

  private static List<@Nullable Object> concatenate(CallArguments in) {
    ValueLimits.charge(in.list(0), in.budget());
    ValueLimits.charge(in.list(1), in.budget());
    List<@Nullable Object> both = new ArrayList<>(in.list(0));
    both.addAll(in.list(1));
    return Collections.unmodifiableList(both);
  }

  private static List<@Nullable Object> distinct(CallArguments in) {
    List<@Nullable Object> kept = new ArrayList<>();
    for (Object element : in.list(0)) {
      if (!ValueComparison.contains(kept, element, in.frame())) {
        kept.add(ValueLimits.charge(element, in.budget()));
      }
    }
    return Collections.unmodifiableList(kept);
  }

  static @Nullable ValueType sumType(List<ValueType> given, TypeRules types) {
    ValueType element = types.common(element(given.get(0)), INTEGER);
    return element == INTEGER || element == DECIMAL || element == DYNAMIC ? element : null;
  }

  private static Number sum(CallArguments in) {
    Number total = 0L;
    for (Object element : in.list(0)) {
      if (!(ValueLimits.charge(ValueLimits.normalizeNumber(element), in.budget())
          instanceof Number number)) {
        throw new ExpressionFailure("sum() needs numbers, not " + ParameterKind.describe(element));
      }
      if (total instanceof Long soFar && number instanceof Long whole) {
        total = Math.addExact(soFar, whole);
      } else {
        total =
            ValueLimits.bounded(
                ValueComparison.decimal(total).add(ValueComparison.decimal(number)));
      }
    }
    return total;
  }

  private static @Nullable ValueType extremeType(List<ValueType> given, TypeRules types) {
    ValueType element = TypeRules.extracted(element(given.get(0)));
    return element instanceof ValueType.Scalar ? element : null;
  }

  static @Nullable Object extreme(CallArguments in, int direction) {
    if (in.list(0).isEmpty()) {
      throw new ExpressionFailure("an empty list has no " + (direction < 0 ? "min()" : "max()"));
    }
    Object best = ValueLimits.normalizeNumber(in.list(0).get(0));
    for (Object element : in.list(0)) {
      Object candidate = ValueLimits.normalizeNumber(element);
      if (Integer.signum(ValueComparison.order(candidate, best, in.frame())) == direction) {
        best = candidate;
      }
    }
    return best;
  }

  private static @Nullable ValueType joinType(List<ValueType> given, TypeRules types) {
    ValueType element = element(given.get(0));
    return element == STRING || element == DYNAMIC || element == NULL ? STRING : null;
  }

  private static String join(CallArguments in) {
    String separator = in.count() == 2 ? in.text(1) : "";
    List<String> parts = new ArrayList<>();
    long length = -separator.length();
    for (Object element : in.list(0)) {
      in.budget().spend(1);
      if (!(element instanceof String part)) {
        throw new ExpressionFailure("join() needs strings, not " + ParameterKind.describe(element));
      }
      parts.add(part);
      length += (long) part.length() + separator.length();
    }
    ValueLimits.chargeForText(Math.max(0, length), in.budget());
    return String.join(separator, parts);
  }
}

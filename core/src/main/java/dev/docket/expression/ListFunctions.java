package dev.docket.expression;

import static dev.docket.expression.Kind.LIST;
import static dev.docket.expression.ValueType.Scalar.DECIMAL;
import static dev.docket.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.expression.ValueType.Scalar.INTEGER;
import static dev.docket.expression.ValueType.Scalar.NULL;
import static dev.docket.expression.ValueType.Scalar.STRING;

import dev.docket.expression.ValueType.ListType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions of whole lists and maps. */
final class ListFunctions {
  private ListFunctions() {}

  static void addTo(Library library) {
    library.add("dyn", DYNAMIC, in -> in.value(0), Kind.VALUE);
    library.add("size", INTEGER, in -> (long) in.list(0).size(), LIST);
    library.add("size", INTEGER, in -> (long) in.map(0).size(), Kind.MAP);
    library.addGeneric(
        "_+_",
        (given, types) -> types.common(given.get(0), given.get(1)),
        ListFunctions::concatenate,
        LIST,
        LIST);
    library.addGeneric("distinct", (given, types) -> given.get(0), ListFunctions::distinct, LIST);
    library.addGeneric("sum", ListFunctions::sumType, ListFunctions::sum, LIST);
    library.addGeneric("min", ListFunctions::extremeType, in -> extreme(in, -1), LIST);
    library.addGeneric("max", ListFunctions::extremeType, in -> extreme(in, 1), LIST);
    library.addGeneric("join", ListFunctions::joinType, ListFunctions::join, LIST);
    library.addGeneric("join", ListFunctions::joinType, ListFunctions::join, LIST, Kind.STRING);
  }

  static ValueType element(ValueType list) {
    return list instanceof ListType known ? known.element() : DYNAMIC;
  }

  private static List<@Nullable Object> concatenate(Arguments in) {
    Sizes.paid(in.list(0), in.fuel());
    Sizes.paid(in.list(1), in.fuel());
    List<@Nullable Object> both = new ArrayList<>(in.list(0));
    both.addAll(in.list(1));
    return Collections.unmodifiableList(both);
  }

  private static List<@Nullable Object> distinct(Arguments in) {
    List<@Nullable Object> kept = new ArrayList<>();
    for (Object element : in.list(0)) {
      if (!Comparison.contains(kept, element, in.frame())) {
        kept.add(Sizes.paid(element, in.fuel()));
      }
    }
    return Collections.unmodifiableList(kept);
  }

  private static @Nullable ValueType sumType(List<ValueType> given, Types types) {
    ValueType element = types.common(element(given.get(0)), INTEGER);
    return element == INTEGER || element == DECIMAL || element == DYNAMIC ? element : null;
  }

  private static Number sum(Arguments in) {
    Number total = 0L;
    for (Object element : in.list(0)) {
      if (!(Sizes.paid(Sizes.admit(element), in.fuel()) instanceof Number number)) {
        throw new ExpressionFailure("sum() needs numbers, not " + Kind.describe(element));
      }
      if (total instanceof Long soFar && number instanceof Long whole) {
        total = Math.addExact(soFar, whole);
      } else {
        total = Sizes.bounded(Comparison.decimal(total).add(Comparison.decimal(number)));
      }
    }
    return total;
  }

  private static @Nullable ValueType extremeType(List<ValueType> given, Types types) {
    ValueType element = Types.taken(element(given.get(0)));
    return element instanceof ValueType.Scalar ? element : null;
  }

  private static @Nullable Object extreme(Arguments in, int direction) {
    if (in.list(0).isEmpty()) {
      throw new ExpressionFailure("an empty list has no " + (direction < 0 ? "min()" : "max()"));
    }
    Object best = Sizes.admit(in.list(0).get(0));
    for (Object element : in.list(0)) {
      Object candidate = Sizes.admit(element);
      if (Integer.signum(Comparison.order(candidate, best, in.frame())) == direction) {
        best = candidate;
      }
    }
    return best;
  }

  private static @Nullable ValueType joinType(List<ValueType> given, Types types) {
    ValueType element = element(given.get(0));
    return element == STRING || element == DYNAMIC || element == NULL ? STRING : null;
  }

  private static String join(Arguments in) {
    String separator = in.count() == 2 ? in.text(1) : "";
    List<String> parts = new ArrayList<>();
    long length = -separator.length();
    for (Object element : in.list(0)) {
      in.fuel().burn(1);
      if (!(element instanceof String part)) {
        throw new ExpressionFailure("join() needs strings, not " + Kind.describe(element));
      }
      parts.add(part);
      length += (long) part.length() + separator.length();
    }
    Sizes.reserveText(Math.max(0, length), in.fuel());
    return String.join(separator, parts);
  }
}

package dev.docket.expression;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Equality and order, in which numbers count by value and an instance equals its id. */
final class Comparison {
  private Comparison() {}

  static boolean equal(@Nullable Object left, @Nullable Object right, Fuel fuel) {
    return equalAt(0, Sizes.admit(left), Sizes.admit(right), fuel);
  }

  static boolean contains(List<?> list, @Nullable Object wanted, Fuel fuel) {
    for (Object element : list) {
      if (equal(element, wanted, fuel)) {
        return true;
      }
    }
    return false;
  }

  /** A map from outside has text keys, and may throw if it is asked for any other. */
  static boolean hasKey(Map<?, ?> map, @Nullable Object key) {
    return key instanceof String
        ? map.containsKey(key)
        : map.keySet().stream().anyMatch(held -> Objects.equals(held, key));
  }

  static int order(@Nullable Object left, @Nullable Object right, Fuel fuel) {
    Sizes.paid(left, fuel);
    if (left instanceof Long first && right instanceof Long second) {
      return Long.compare(first, second);
    }
    if (left instanceof Number first && right instanceof Number second) {
      return decimal(first).compareTo(decimal(second));
    }
    if (left instanceof String first && right instanceof String second) {
      return byCodePoints(first, second);
    }
    if (left instanceof Boolean first && right instanceof Boolean second) {
      return first.compareTo(second);
    }
    if (left instanceof LocalDate first && right instanceof LocalDate second) {
      return first.compareTo(second);
    }
    if (left instanceof Instant first && right instanceof Instant second) {
      return first.compareTo(second);
    }
    if (left instanceof Duration first && right instanceof Duration second) {
      return first.compareTo(second);
    }
    throw new ExpressionFailure(
        "there is no order between " + Kind.describe(left) + " and " + Kind.describe(right));
  }

  static BigDecimal decimal(Number number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  private static boolean equalAt(
      int depth, @Nullable Object left, @Nullable Object right, Fuel fuel) {
    fuel.burn(left instanceof String text ? 1 + text.length() / Sizes.CHARACTERS_PER_STEP : 1);
    if (left instanceof Number && right instanceof Number) {
      return order(left, right, fuel) == 0;
    }
    if (left instanceof Struct instance && right instanceof String id) {
      return id.equals(instance.instanceId().orElse(null));
    }
    if (left instanceof String id && right instanceof Struct instance) {
      return id.equals(instance.instanceId().orElse(null));
    }
    if (left instanceof List<?> first && right instanceof List<?> second) {
      return first.size() == second.size() && sameElements(first, second, depth, fuel);
    }
    if (left instanceof Map<?, ?> first && right instanceof Map<?, ?> second) {
      return first.size() == second.size() && sameMembers(first, second, depth, fuel);
    }
    return Objects.equals(left, right);
  }

  private static boolean sameElements(List<?> first, List<?> second, int depth, Fuel fuel) {
    for (int index = 0; index < first.size(); index++) {
      if (!equalWithin(depth, first.get(index), second.get(index), fuel)) {
        return false;
      }
    }
    return true;
  }

  /** Compares every member, so that the cost does not depend on the order of the keys. */
  private static boolean sameMembers(Map<?, ?> first, Map<?, ?> second, int depth, Fuel fuel) {
    boolean same = true;
    for (Map.Entry<?, ?> member : first.entrySet()) {
      Object key = Sizes.paid(member.getKey(), fuel);
      if (!hasKey(second, key) || !equalWithin(depth, member.getValue(), second.get(key), fuel)) {
        same = false;
      }
    }
    return same;
  }

  private static boolean equalWithin(
      int depth, @Nullable Object left, @Nullable Object right, Fuel fuel) {
    return equalAt(Sizes.deeper(depth), Sizes.admit(left), Sizes.admit(right), fuel);
  }

  private static int byCodePoints(String first, String second) {
    int shared = Math.min(first.length(), second.length());
    for (int index = 0; index < shared; index++) {
      if (first.charAt(index) != second.charAt(index)) {
        return Integer.compare(first.codePointAt(index), second.codePointAt(index));
      }
    }
    return Integer.compare(first.length(), second.length());
  }
}

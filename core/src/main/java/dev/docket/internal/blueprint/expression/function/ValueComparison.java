package dev.docket.internal.blueprint.expression.function;

import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.json.CanonicalJson;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Equality and ordering of values. Numbers compare by value, text by its composed form (from
 * language version 2), and an instance equals its id.
 */
public final class ValueComparison {
  private ValueComparison() {}

  static boolean equal(@Nullable Object left, @Nullable Object right, EvaluationFrame frame) {
    return equalAt(0, ValueLimits.normalizeNumber(left), ValueLimits.normalizeNumber(right), frame);
  }

  static boolean contains(List<?> list, @Nullable Object wanted, EvaluationFrame frame) {
    for (Object element : list) {
      if (equal(element, wanted, frame)) {
        return true;
      }
    }
    return false;
  }

  static boolean hasKey(Map<?, ?> map, @Nullable Object key, EvaluationFrame frame) {
    return findKey(map, key, frame) != null;
  }

  /**
   * The key as the map spells it, or null if it has none such. A map from outside has text keys,
   * and may throw if it is asked for any other.
   */
  public static @Nullable Object findKey(
      Map<?, ?> map, @Nullable Object key, EvaluationFrame frame) {
    if (!(key instanceof String text)) {
      return map.keySet().stream().anyMatch(held -> Objects.equals(held, key)) ? key : null;
    }
    List<String> spellings =
        frame.isAtLeast(LanguageVersion.V2) ? UnicodeText.spellings(text) : List.of(text);
    return spellings.stream().filter(map::containsKey).findFirst().orElse(null);
  }

  static int order(@Nullable Object left, @Nullable Object right, EvaluationFrame frame) {
    ValueLimits.charge(left, frame.budget);
    if (left instanceof String first && right instanceof String second) {
      chargeForLongerText(first, second, frame);
    }
    return compare(left, right, frame);
  }

  /** As {@link #order}, for a caller that has paid. */
  static int compare(@Nullable Object left, @Nullable Object right, EvaluationFrame frame) {
    if (left instanceof Long first && right instanceof Long second) {
      return Long.compare(first, second);
    }
    if (left instanceof Number first && right instanceof Number second) {
      return decimal(first).compareTo(decimal(second));
    }
    if (left instanceof String first && right instanceof String second) {
      return CanonicalJson.BYTE_ORDER.compare(frame.composed(first), frame.composed(second));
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
        "there is no order between %s and %s"
            .formatted(ParameterKind.describe(left), ParameterKind.describe(right)));
  }

  static BigDecimal decimal(Number number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  private static boolean equalAt(
      int depth, @Nullable Object left, @Nullable Object right, EvaluationFrame frame) {
    frame.budget.spend(
        left instanceof String text ? 1 + text.length() / ValueLimits.CHARACTERS_PER_STEP : 1);
    if (left instanceof Number && right instanceof Number) {
      return order(left, right, frame) == 0;
    }
    if (left instanceof String first && right instanceof String second) {
      return sameText(first, second, frame);
    }
    if (left instanceof Struct instance && right instanceof String id) {
      return hasId(instance, id, frame);
    }
    if (left instanceof String id && right instanceof Struct instance) {
      return hasId(instance, id, frame);
    }
    if (left instanceof List<?> first && right instanceof List<?> second) {
      return first.isEmpty() == second.isEmpty()
          && first.size() == second.size()
          && sameElements(first, second, depth, frame);
    }
    if (left instanceof Map<?, ?> first && right instanceof Map<?, ?> second) {
      return first.size() == second.size() && sameMembers(first, second, depth, frame);
    }
    return Objects.equals(left, right);
  }

  private static boolean hasId(Struct instance, String id, EvaluationFrame frame) {
    return instance.instanceId().filter(own -> sameText(own, id, frame)).isPresent();
  }

  private static boolean sameText(String first, String second, EvaluationFrame frame) {
    chargeForLongerText(first, second, frame);
    return first.equals(second) || frame.composed(first).equals(frame.composed(second));
  }

  /** The first text is already charged for, but composing reads all of both. */
  private static void chargeForLongerText(String first, String second, EvaluationFrame frame) {
    if (second.length() > first.length() && frame.isAtLeast(LanguageVersion.V2)) {
      frame.budget.spend((second.length() - first.length()) / ValueLimits.CHARACTERS_PER_STEP);
    }
  }

  private static boolean sameElements(
      List<?> first, List<?> second, int depth, EvaluationFrame frame) {
    for (int index = 0; index < first.size(); index++) {
      if (!equalWithin(depth, first.get(index), second.get(index), frame)) {
        return false;
      }
    }
    return true;
  }

  /** Compares every member, so that the cost does not depend on the order of the keys. */
  private static boolean sameMembers(
      Map<?, ?> first, Map<?, ?> second, int depth, EvaluationFrame frame) {
    boolean same = true;
    for (Map.Entry<?, ?> member : first.entrySet()) {
      Object key = ValueLimits.charge(member.getKey(), frame.budget);
      Object held = findKey(second, key, frame);
      if (held == null || !equalWithin(depth, member.getValue(), second.get(held), frame)) {
        same = false;
      }
    }
    return same;
  }

  private static boolean equalWithin(
      int depth, @Nullable Object left, @Nullable Object right, EvaluationFrame frame) {
    return equalAt(
        ValueLimits.deeper(depth),
        ValueLimits.normalizeNumber(left),
        ValueLimits.normalizeNumber(right),
        frame);
  }
}

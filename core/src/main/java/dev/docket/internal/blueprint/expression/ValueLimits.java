package dev.docket.internal.blueprint.expression;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The step cost and size limits of values. A value that goes into a list or a map is charged in
 * full even if it is shared, so the serialized size of a result is bounded by the steps spent.
 */
public final class ValueLimits {
  public static final int CHARACTERS_PER_STEP = 8;
  static final int MAX_TEXT_LENGTH = 1_000_000;
  public static final int MAX_DIGITS = 500;
  public static final int MAX_DEPTH = 64;

  private ValueLimits() {}

  /** Charges the budget for the whole of a value, and returns the value. */
  public static @Nullable Object charge(@Nullable Object value, StepBudget budget) {
    chargeRecursively(value, budget, 0);
    return value;
  }

  /** Charges for text, and checks its length, before it is built. */
  public static void chargeForText(long length, StepBudget budget) {
    budget.spend(length / CHARACTERS_PER_STEP);
    if (length > MAX_TEXT_LENGTH) {
      throw new ExpressionFailure("a string would exceed " + MAX_TEXT_LENGTH + " characters");
    }
  }

  /**
   * Converts a number from outside to a Long or a bounded BigDecimal, since a JSON parser may have
   * chosen another class.
   */
  public static @Nullable Object normalizeNumber(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return bounded(number);
    }
    if (value instanceof Integer number) {
      return number.longValue();
    }
    return value instanceof BigInteger number ? bounded(new BigDecimal(number)) : value;
  }

  /** The number with no exponent left in it, if it is short enough for arithmetic to stay quick. */
  public static BigDecimal bounded(BigDecimal number) {
    long places = Math.max(0, number.scale());
    long wholeDigits = Math.max(0, (long) number.precision() - number.scale());
    if (wholeDigits + places > MAX_DIGITS) {
      throw new ExpressionFailure("a decimal would exceed " + MAX_DIGITS + " digits");
    }
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  public static int deeper(int depth) {
    if (depth >= MAX_DEPTH) {
      throw new ExpressionFailure("a value is nested more than " + MAX_DEPTH + " deep");
    }
    return depth + 1;
  }

  private static void chargeRecursively(@Nullable Object value, StepBudget budget, int depth) {
    if (value instanceof String text) {
      budget.spend(1 + text.length() / CHARACTERS_PER_STEP);
    } else if (value instanceof BigDecimal number) {
      budget.spend(1 + Math.max(number.precision(), number.scale()) / CHARACTERS_PER_STEP);
    } else if (value instanceof List<?> list) {
      budget.spend(1);
      for (Object element : list) {
        chargeRecursively(element, budget, deeper(depth));
      }
    } else if (value instanceof Map<?, ?> map) {
      budget.spend(1);
      for (Map.Entry<?, ?> member : map.entrySet()) {
        chargeRecursively(member.getKey(), budget, depth);
        chargeRecursively(member.getValue(), budget, deeper(depth));
      }
    } else {
      budget.spend(1);
    }
  }
}

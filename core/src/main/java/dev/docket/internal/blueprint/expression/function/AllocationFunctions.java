package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.function.ParameterKind.INTEGER;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.LIST;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.NUMBER;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits an amount into parts that add up to it, by the largest remainder method. */
final class AllocationFunctions {
  private static final ValueType PARTS = new ValueType.ListType(Scalar.DECIMAL);
  private static final int STEPS_PER_PART = 10;

  private AllocationFunctions() {}

  static void addTo(FunctionLibrary library) {
    library.addGeneric(
        "allocate",
        (given, types) -> ListFunctions.sumType(given.subList(1, 2), types) == null ? null : PARTS,
        in -> allocate(in, in.list(1)),
        NUMBER,
        LIST,
        INTEGER);
    library.add("allocate", PARTS, AllocationFunctions::equalParts, NUMBER, INTEGER, INTEGER);
  }

  private static List<BigDecimal> equalParts(CallArguments in) {
    if (in.integer(1) < 1) {
      throw new ExpressionFailure("allocate() needs at least one part");
    }
    return allocate(in, Collections.nCopies(Math.toIntExact(in.integer(1)), 1L));
  }

  /** Each part is rounded towards zero, and the units left over go to the largest remainders. */
  private static List<BigDecimal> allocate(CallArguments in, List<?> given) {
    BigDecimal amount = inWholeUnits(in);
    List<BigDecimal> weights = new ArrayList<>();
    for (Object weight : given) {
      weights.add(weight(weight, in.budget()));
    }
    BigDecimal total = weights.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    if (amount.signum() == 0) {
      return Collections.nCopies(weights.size(), amount);
    }
    if (total.signum() == 0) {
      throw new ExpressionFailure("allocate() needs a weight above zero");
    }
    List<BigDecimal> parts = new ArrayList<>();
    List<BigDecimal> remainders = new ArrayList<>();
    for (BigDecimal weight : weights) {
      in.budget().spend((amount.precision() + total.precision()) / ValueLimits.CHARACTERS_PER_STEP);
      BigDecimal exact = amount.multiply(weight);
      BigDecimal part = exact.divide(total, amount.scale(), RoundingMode.DOWN);
      parts.add(part);
      remainders.add(exact.subtract(part.multiply(total)).abs());
    }
    BigDecimal left = parts.stream().reduce(amount, BigDecimal::subtract);
    BigDecimal unit = BigDecimal.valueOf(amount.signum(), amount.scale());
    // The sort is stable, so a tie goes to the earlier part.
    IntStream.range(0, parts.size())
        .boxed()
        .sorted(Comparator.<Integer, BigDecimal>comparing(remainders::get).reversed())
        .limit(left.unscaledValue().abs().longValueExact())
        .forEach(index -> parts.set(index, parts.get(index).add(unit)));
    return Collections.unmodifiableList(parts);
  }

  private static BigDecimal inWholeUnits(CallArguments in) {
    long places = in.integer(2);
    if (places < 0 || places > NumberFunctions.MAX_PLACES) {
      throw new ExpressionFailure(
          "allocate() keeps 0 to " + NumberFunctions.MAX_PLACES + " places");
    }
    BigDecimal amount = in.decimal(0);
    BigDecimal cut = amount.setScale((int) places, RoundingMode.DOWN);
    if (cut.compareTo(amount) != 0) {
      throw new ExpressionFailure(
          "allocate() has an amount with more places than its parts, so round it first");
    }
    return ValueLimits.bounded(cut);
  }

  private static BigDecimal weight(@Nullable Object value, StepBudget budget) {
    budget.spend(STEPS_PER_PART);
    if (ValueLimits.charge(ValueLimits.normalizeNumber(value), budget) instanceof Number number
        && ValueComparison.decimal(number).signum() >= 0) {
      return ValueComparison.decimal(number);
    }
    throw new ExpressionFailure("allocate() needs weights that are numbers, and not negative");
  }
}

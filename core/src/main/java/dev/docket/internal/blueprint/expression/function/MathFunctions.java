package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.function.ParameterKind.DECIMAL;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.INTEGER;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.LIST;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.NUMBER;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.LongBinaryOperator;

/** CEL's math extension, on exact decimals, none of which is infinite or not a number. */
final class MathFunctions {
  private static final int STEPS_PER_ROOT = 200;

  private MathFunctions() {}

  static void addTo(FunctionLibrary library) {
    addExtreme(library, "math.greatest", 1);
    addExtreme(library, "math.least", -1);
    addRounding(library, "math.ceil", RoundingMode.CEILING);
    addRounding(library, "math.floor", RoundingMode.FLOOR);
    addRounding(library, "math.round", RoundingMode.HALF_UP);
    addRounding(library, "math.trunc", RoundingMode.DOWN);
    library.add("math.abs", Scalar.INTEGER, in -> Math.absExact(in.integer(0)), INTEGER);
    library.add("math.abs", Scalar.DECIMAL, in -> in.decimal(0).abs(), DECIMAL);
    library.add("math.sign", Scalar.INTEGER, in -> (long) Long.signum(in.integer(0)), INTEGER);
    library.add(
        "math.sign", Scalar.DECIMAL, in -> BigDecimal.valueOf(in.decimal(0).signum()), DECIMAL);
    library.add("math.sqrt", Scalar.DECIMAL, MathFunctions::squareRoot, NUMBER);
    library.add("math.isFinite", Scalar.BOOLEAN, in -> true, NUMBER);
    library.add("math.isInf", Scalar.BOOLEAN, in -> false, NUMBER);
    library.add("math.isNaN", Scalar.BOOLEAN, in -> false, NUMBER);
    library.add("math.bitNot", Scalar.INTEGER, in -> ~in.integer(0), INTEGER);
    addBitwise(library, "math.bitAnd", (left, right) -> left & right);
    addBitwise(library, "math.bitOr", (left, right) -> left | right);
    addBitwise(library, "math.bitXor", (left, right) -> left ^ right);
    addBitwise(library, "math.bitShiftLeft", (bits, by) -> shiftsAllOut(by) ? 0 : bits << by);
    addBitwise(library, "math.bitShiftRight", (bits, by) -> shiftsAllOut(by) ? 0 : bits >>> by);
  }

  private static void addExtreme(FunctionLibrary library, String name, int direction) {
    library.addGeneric(
        name, ListFunctions::sumType, in -> ListFunctions.extreme(in, direction), LIST);
    library.addGeneric(name, (given, types) -> given.get(0), in -> in.value(0), NUMBER);
    library.addVariadic(name);
  }

  private static void addRounding(FunctionLibrary library, String name, RoundingMode mode) {
    library.add(
        name, Scalar.DECIMAL, in -> ValueLimits.bounded(in.decimal(0).setScale(0, mode)), NUMBER);
  }

  private static void addBitwise(
      FunctionLibrary library, String name, LongBinaryOperator operator) {
    library.add(
        name,
        Scalar.INTEGER,
        in -> operator.applyAsLong(in.integer(0), in.integer(1)),
        INTEGER,
        INTEGER);
  }

  private static boolean shiftsAllOut(long places) {
    if (places < 0) {
      throw new ExpressionFailure("bits cannot be shifted by a negative number");
    }
    return places >= Long.SIZE;
  }

  /**
   * Trailing zeros are dropped, so that the result does not depend on the JDK's choice of scale.
   */
  private static BigDecimal squareRoot(CallArguments in) {
    in.budget().spend(STEPS_PER_ROOT);
    BigDecimal number = in.decimal(0);
    if (number.signum() < 0) {
      throw new ExpressionFailure("a negative number has no math.sqrt()");
    }
    return ValueLimits.bounded(number.sqrt(MathContext.DECIMAL128).stripTrailingZeros());
  }
}

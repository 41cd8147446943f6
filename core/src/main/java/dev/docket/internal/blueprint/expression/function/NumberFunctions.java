package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DECIMAL;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.INTEGER;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.STRING;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.NUMBER;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.ValueLimits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.regex.Pattern;

/** Arithmetic: on two integers as CEL has it, and exact as soon as either side is a decimal. */
public final class NumberFunctions {
  static final int MAX_PLACES = 100;
  private static final Pattern DECIMAL_TEXT =
      Pattern.compile("[+-]?([0-9]{1,500}|[0-9]{0,500}\\.[0-9]{1,500})([eE][+-]?[0-9]{1,4})?");
  private static final Pattern INTEGER_TEXT = Pattern.compile("[+-]?[0-9]{1,500}");

  private NumberFunctions() {}

  static void addTo(FunctionLibrary library) {
    addOperator(library, "_+_", Math::addExact, BigDecimal::add);
    addOperator(library, "_-_", Math::subtractExact, BigDecimal::subtract);
    addOperator(library, "_*_", Math::multiplyExact, BigDecimal::multiply);
    addOperator(
        library,
        "_/_",
        (left, right) -> right == -1 ? Math.negateExact(left) : left / divisor(right),
        (left, right) -> left.divide(divisor(right), MathContext.DECIMAL128));
    addOperator(
        library,
        "_%_",
        (left, right) -> left % divisor(right),
        (left, right) -> left.remainder(divisor(right)));
    library.add("-_", INTEGER, in -> Math.negateExact(in.integer(0)), ParameterKind.INTEGER);
    library.add("-_", DECIMAL, in -> in.decimal(0).negate(), ParameterKind.DECIMAL);
    library.add("abs", INTEGER, in -> Math.absExact(in.integer(0)), ParameterKind.INTEGER);
    library.add("abs", DECIMAL, in -> in.decimal(0).abs(), ParameterKind.DECIMAL);
    library.add("round", DECIMAL, NumberFunctions::round, NUMBER, ParameterKind.INTEGER);
    library.add(
        "round",
        DECIMAL,
        NumberFunctions::round,
        NUMBER,
        ParameterKind.INTEGER,
        ParameterKind.STRING);
    library.addParser("round", 2, NumberFunctions::roundingMode);
    // CEL's way to leave the integers is double(). Here that is exact too.
    for (String name : List.of("decimal", "double")) {
      library.add(name, DECIMAL, in -> in.decimal(0), NUMBER);
      library.add(name, DECIMAL, in -> parse(in.textToParse(0)), ParameterKind.STRING);
      library.addParser(name, 0, NumberFunctions::parse);
    }
    library.add("int", INTEGER, in -> in.decimal(0).toBigInteger().longValueExact(), NUMBER);
    library.add("int", INTEGER, in -> parseInteger(in.textToParse(0)), ParameterKind.STRING);
    library.add("string", STRING, in -> in.decimal(0).toPlainString(), NUMBER);
  }

  public static BigDecimal parse(String text) {
    if (!DECIMAL_TEXT.matcher(text).matches()) {
      throw new ExpressionFailure("decimal() needs a number, such as '12.50'");
    }
    return ValueLimits.bounded(new BigDecimal(text));
  }

  private static RoundingMode roundingMode(String name) {
    return switch (name) {
      case "halfEven" -> RoundingMode.HALF_EVEN;
      case "halfUp" -> RoundingMode.HALF_UP;
      case "down" -> RoundingMode.DOWN;
      case "up" -> RoundingMode.UP;
      default -> throw new ExpressionFailure("round() rounds 'halfEven', 'halfUp', 'down' or 'up'");
    };
  }

  private static void addOperator(
      FunctionLibrary library,
      String name,
      LongBinaryOperator whole,
      BinaryOperator<BigDecimal> exact) {
    Overload.Body onIntegers = in -> whole.applyAsLong(in.integer(0), in.integer(1));
    library.add(name, INTEGER, onIntegers, ParameterKind.INTEGER, ParameterKind.INTEGER);
    Overload.Body onDecimals = in -> ValueLimits.bounded(exact.apply(in.decimal(0), in.decimal(1)));
    library.add(name, DECIMAL, onDecimals, NUMBER, NUMBER);
  }

  private static long parseInteger(String text) {
    if (!INTEGER_TEXT.matcher(text).matches()) {
      throw new ExpressionFailure("int() needs a whole number, such as '12'");
    }
    return new BigDecimal(text).longValueExact();
  }

  private static BigDecimal round(CallArguments in) {
    long places = in.integer(1);
    if (places < -MAX_PLACES || places > MAX_PLACES) {
      throw new ExpressionFailure("round() keeps at most " + MAX_PLACES + " places");
    }
    RoundingMode mode = in.count() == 2 ? RoundingMode.HALF_EVEN : roundingMode(in.text(2));
    return ValueLimits.bounded(in.decimal(0).setScale((int) places, mode));
  }

  private static long divisor(long number) {
    if (number == 0) {
      throw new ExpressionFailure("division by zero");
    }
    return number;
  }

  private static BigDecimal divisor(BigDecimal number) {
    divisor(number.signum());
    return number;
  }
}

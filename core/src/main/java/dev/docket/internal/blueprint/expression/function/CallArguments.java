package dev.docket.internal.blueprint.expression.function;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.EvaluationFrame;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.ValueLimits;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The argument values of one function call, with the receiver first. The {@link Overload} has
 * checked their kinds. The accessors charge the step budget for reading them.
 */
public final class CallArguments {
  private static final int STEPS_PER_PARSE = 50;

  private final @Nullable Object[] values;
  private final EvaluationFrame frame;

  public CallArguments(@Nullable Object[] values, EvaluationFrame frame) {
    this.values = values;
    this.frame = frame;
  }

  EvaluationFrame frame() {
    return frame;
  }

  StepBudget budget() {
    return frame.budget;
  }

  int count() {
    return values.length;
  }

  @Nullable Object value(int index) {
    return values[index];
  }

  /** Charges for one pass over the string. */
  String text(int index) {
    return frame.composed((String) requireNonNull(ValueLimits.charge(values[index], budget())));
  }

  /** Also charges for parsing the string, which takes far longer than one pass over it. */
  String textToParse(int index) {
    String text = text(index);
    budget().spend(STEPS_PER_PARSE + text.length());
    return text;
  }

  long integer(int index) {
    return (Long) nonNull(index);
  }

  /** Charges for the number's digits. */
  BigDecimal decimal(int index) {
    return ValueComparison.decimal(
        (Number) requireNonNull(ValueLimits.charge(values[index], budget())));
  }

  boolean bool(int index) {
    return (Boolean) nonNull(index);
  }

  LocalDate date(int index) {
    return (LocalDate) nonNull(index);
  }

  Instant instant(int index) {
    return (Instant) nonNull(index);
  }

  Duration duration(int index) {
    return (Duration) nonNull(index);
  }

  List<?> list(int index) {
    return (List<?>) nonNull(index);
  }

  Map<?, ?> map(int index) {
    return (Map<?, ?>) nonNull(index);
  }

  private Object nonNull(int index) {
    return requireNonNull(values[index]);
  }
}

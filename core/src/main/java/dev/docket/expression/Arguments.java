package dev.docket.expression;

import static java.util.Objects.requireNonNull;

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
final class Arguments {
  private static final int STEPS_PER_PARSE = 50;

  private final @Nullable Object[] values;
  private final Frame frame;

  Arguments(@Nullable Object[] values, Frame frame) {
    this.values = values;
    this.frame = frame;
  }

  Frame frame() {
    return frame;
  }

  Fuel fuel() {
    return frame.fuel;
  }

  int count() {
    return values.length;
  }

  @Nullable Object value(int index) {
    return values[index];
  }

  /** Charges for one pass over the string. */
  String text(int index) {
    return frame.composed((String) requireNonNull(Sizes.paid(values[index], fuel())));
  }

  /** Also charges for parsing the string, which takes far longer than one pass over it. */
  String parsed(int index) {
    String text = text(index);
    fuel().burn(STEPS_PER_PARSE + text.length());
    return text;
  }

  long whole(int index) {
    return (Long) present(index);
  }

  /** Charges for the number's digits. */
  BigDecimal decimal(int index) {
    return Comparison.decimal((Number) requireNonNull(Sizes.paid(values[index], fuel())));
  }

  boolean truth(int index) {
    return (Boolean) present(index);
  }

  LocalDate date(int index) {
    return (LocalDate) present(index);
  }

  Instant instant(int index) {
    return (Instant) present(index);
  }

  Duration duration(int index) {
    return (Duration) present(index);
  }

  List<?> list(int index) {
    return (List<?>) present(index);
  }

  Map<?, ?> map(int index) {
    return (Map<?, ?>) present(index);
  }

  private Object present(int index) {
    return requireNonNull(values[index]);
  }
}

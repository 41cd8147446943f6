package dev.docket.query;

import dev.docket.value.AnyValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows. It is true or false for each: {@code ne} and {@code not} match an absent
 * value.
 */
public sealed interface Filter {
  /** True if it has no parts. */
  record And(List<Filter> parts) implements Filter {
    public And {
      parts = List.copyOf(parts);
    }
  }

  /** False if it has no parts. */
  record Or(List<Filter> parts) implements Filter {
    public Or {
      parts = List.copyOf(parts);
    }
  }

  record Not(Filter inner) implements Filter {}

  /**
   * A test of one field.
   *
   * @param value as on the wire; an array for {@code in}, and true or false for {@code isNull}
   */
  record Test(String field, Operator operator, AnyValue value) implements Filter {}

  /**
   * True if the row's collection has a member that the projection shows the caller.
   *
   * @param filter what that member must meet; null for nothing more
   */
  record Any(String collection, String projection, @Nullable Filter filter) implements Filter {}

  static Filter any(String collection, String projection, @Nullable Filter filter) {
    return new Any(collection, projection, filter);
  }

  static Filter and(Filter... parts) {
    return new And(List.of(parts));
  }

  static Filter or(Filter... parts) {
    return new Or(List.of(parts));
  }

  static Filter not(Filter inner) {
    return new Not(inner);
  }

  /** The value may be text, a number, a boolean, a LocalDate, an Instant, or a list of them. */
  static Filter test(String field, Operator operator, Object value) {
    return new Test(field, operator, AnyValue.of(value));
  }

  static Filter eq(String field, Object value) {
    return test(field, Operator.EQ, value);
  }

  static Filter isNull(String field) {
    return test(field, Operator.IS_NULL, true);
  }
}

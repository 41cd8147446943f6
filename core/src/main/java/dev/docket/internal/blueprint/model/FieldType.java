package dev.docket.internal.blueprint.model;

import com.google.re2j.Pattern;
import dev.docket.internal.blueprint.expression.Expression;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type and constraints of a field or an input. {@link FieldValues} reads and writes their
 * values.
 */
public sealed interface FieldType {
  /** The name that a program uses for it. */
  String typeName();

  /** A String. Lengths count code points. */
  record Text(int minLength, int maxLength, @Nullable Pattern pattern) implements FieldType {
    @Override
    public String typeName() {
      return "string";
    }
  }

  /** A Long. */
  record Whole(@Nullable Long min, @Nullable Long max) implements FieldType {
    @Override
    public String typeName() {
      return "integer";
    }
  }

  /** A BigDecimal, always at exactly this scale. */
  record Decimal(int scale, @Nullable BigDecimal min, @Nullable BigDecimal max)
      implements FieldType {
    @Override
    public String typeName() {
      return "decimal";
    }
  }

  /** A Boolean, a LocalDate, or an Instant in whole microseconds. */
  enum Plain implements FieldType {
    BOOLEAN,
    DATE,
    TIMESTAMP;

    @Override
    public String typeName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A String among the choices. */
  record Choice(List<String> choices) implements FieldType {
    @Override
    public String typeName() {
      return "enum";
    }
  }

  /**
   * The id of an instance of {@code to}. {@code allow} says who may name that instance, read as
   * {@code ref}.
   */
  record Ref(String to, @Nullable Expression allow) implements FieldType {
    @Override
    public String typeName() {
      return "ref";
    }
  }

  /** A List, in inputs only. */
  record ListOf(FieldType item, int maxItems) implements FieldType {
    @Override
    public String typeName() {
      return "list";
    }
  }

  /** A Map from name to value, as the item of a list. */
  record RowOf(Map<String, Input> fields) implements FieldType {
    @Override
    public String typeName() {
      return "row";
    }
  }
}

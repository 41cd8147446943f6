package dev.docket.internal.blueprint.expression.function;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a function's parameter accepts. It is tested against a type at link time, and against a
 * value at run time.
 */
public enum ParameterKind {
  STRING(String.class),
  INTEGER(Long.class),
  DECIMAL(BigDecimal.class),
  NUMBER(Number.class),
  BOOLEAN(Boolean.class),
  DATE(LocalDate.class),
  TIMESTAMP(Instant.class),
  DURATION(Duration.class),
  LIST(List.class),
  MAP(Map.class),
  /** Anything, null included. */
  VALUE(Object.class);

  private final Class<?> javaType;

  ParameterKind(Class<?> javaType) {
    this.javaType = javaType;
  }

  public static String describe(@Nullable Object value) {
    for (ParameterKind kind : values()) {
      if (kind != VALUE && kind.takes(value)) {
        return kind.toString();
      }
    }
    return value == null ? "null" : value instanceof FileValue ? "file" : "an instance";
  }

  boolean takes(@Nullable Object value) {
    return this == VALUE || javaType.isInstance(value);
  }

  boolean mayTake(ValueType type) {
    return type == Scalar.DYNAMIC
        || switch (this) {
          case VALUE -> true;
          case LIST -> type instanceof ValueType.ListType;
          case MAP -> type instanceof ValueType.MapType;
          case NUMBER -> type == Scalar.INTEGER || type == Scalar.DECIMAL;
          default -> type == Scalar.valueOf(name());
        };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

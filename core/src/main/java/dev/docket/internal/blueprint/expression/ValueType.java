package dev.docket.internal.blueprint.expression;

/** The static type of an expression or of a name that it may use. */
public sealed interface ValueType {
  /** Their values are String, Long, BigDecimal, Boolean, LocalDate and Instant. */
  enum Scalar implements ValueType {
    STRING,
    INTEGER,
    DECIMAL,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    /** A Duration, which no field holds. */
    DURATION,
    /** The literal {@code null}. */
    NULL,
    /** Known only at run time, such as an adapter's result. */
    DYNAMIC
  }

  /**
   * Something with named fields, whose value is a {@link Struct}. An instance's is named after its
   * entity.
   */
  record StructType(String name) implements ValueType {}

  record ListType(ValueType element) implements ValueType {}

  /** A map with text keys. */
  record MapType(ValueType value) implements ValueType {}
}

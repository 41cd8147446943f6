package dev.docket.value;

import dev.docket.internal.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * One value of any type. It lets a message tell a null value from no value.
 *
 * @param value null, a {@code String}, a {@code Boolean}, a {@code Long} for a whole number that
 *     fits one, a {@code BigDecimal} for any other number, an immutable {@code List} of these, or
 *     {@link Values}. Anything else is converted, as it would be written in JSON
 */
@JsonSerialize(using = Jackson3Values.Serializer.class)
@JsonDeserialize(using = Jackson3Values.AnyValueDeserializer.class)
@com.fasterxml.jackson.databind.annotation.JsonSerialize(using = Jackson2Values.Serializer.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(
    using = Jackson2Values.AnyValueDeserializer.class)
public record AnyValue(@Nullable Object value) {
  public static final AnyValue NULL = new AnyValue(null);

  public AnyValue {
    value = PlainValues.copy(value);
  }

  public static AnyValue of(Object value) {
    return new AnyValue(value);
  }

  /** Gives no value, rather than {@link #NULL}, for null. */
  public static @Nullable AnyValue ofNullable(@Nullable Object value) {
    return value == null ? null : of(value);
  }

  /** Its JSON. */
  @Override
  public String toString() {
    return Json.text(this);
  }
}

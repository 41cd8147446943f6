package dev.docket.value;

import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * A payload, an output or a row: an immutable map, in order, of {@linkplain AnyValue plain values}
 * as they are on the wire. So a field's decimal, date or timestamp is text, which {@link #decimal},
 * {@link #date} and {@link #timestamp} read.
 *
 * <p>A typed read gives null for an absent value, and throws {@link IllegalArgumentException} for a
 * value of another type.
 */
@JsonSerialize(using = Jackson3Values.Serializer.class)
@JsonDeserialize(using = Jackson3Values.ValuesDeserializer.class)
@com.fasterxml.jackson.databind.annotation.JsonSerialize(using = Jackson2Values.Serializer.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(
    using = Jackson2Values.ValuesDeserializer.class)
public final class Values extends AbstractMap<String, @Nullable Object> {
  public static final Values EMPTY = new Values(Map.of());

  private final Map<String, @Nullable Object> members;

  /** Takes ownership of a map whose values are plain already. */
  Values(Map<String, @Nullable Object> members) {
    this.members = members;
  }

  /** A copy of a map, or of a record's components. */
  public static Values of(Object members) {
    if (PlainValues.copy(members) instanceof Values values) {
      return values;
    }
    throw new IllegalArgumentException(members.getClass().getName() + " has no named members.");
  }

  public static @Nullable Values ofNullable(@Nullable Object members) {
    return members == null ? null : of(members);
  }

  /** A copy with one more member, or with another value for it. */
  public Values with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> more = new LinkedHashMap<>(members);
    more.put(name, PlainValues.copy(value));
    return new Values(more);
  }

  public @Nullable String text(String name) {
    return read(name, "text", String.class::cast);
  }

  public @Nullable Long integer(String name) {
    return read(name, "an integer", Long.class::cast);
  }

  public @Nullable BigDecimal decimal(String name) {
    return read(name, "a decimal", value -> new BigDecimal(value.toString()));
  }

  public @Nullable Boolean bool(String name) {
    return read(name, "true or false", Boolean.class::cast);
  }

  public @Nullable LocalDate date(String name) {
    return read(name, "a date", value -> LocalDate.parse((String) value));
  }

  public @Nullable Instant timestamp(String name) {
    return read(name, "a timestamp", value -> Instant.parse((String) value));
  }

  /** A nested object, such as a file or an included collection. */
  public @Nullable Values object(String name) {
    return read(name, "an object", Values.class::cast);
  }

  /** A list of {@code Values}, {@code BigDecimal}s or any type that {@link #as} takes. */
  public <T> @Nullable List<T> list(String name, Class<T> itemType) {
    return read(
        name,
        "a list of " + itemType.getSimpleName(),
        value -> ((List<?>) value).stream().map(item -> convert(item, itemType)).toList());
  }

  /**
   * Fills a record's components by name. Other members are passed over. Throws {@link
   * IllegalArgumentException} if one does not fit, or a primitive has no value.
   */
  public <T> T as(Class<T> type) {
    return convert(this, type);
  }

  /** The mapper by itself would cut 2.5 to 2, and read an absent number as 0. */
  private static <T> T convert(@Nullable Object value, Class<T> type) {
    try {
      return Json.MAPPER
          .readerFor(type)
          .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .readValue(Json.tree(new AnyValue(value)));
    } catch (JacksonException unfit) {
      throw new IllegalArgumentException(unfit.getMessage(), unfit);
    }
  }

  private <T> @Nullable T read(String name, String type, Function<Object, T> reader) {
    Object value = members.get(name);
    try {
      return value == null ? null : reader.apply(value);
    } catch (RuntimeException otherType) {
      throw new IllegalArgumentException(name + " is not " + type + ".", otherType);
    }
  }

  @Override
  public @Nullable Object get(@Nullable Object name) {
    return members.get(name);
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return members.containsKey(name);
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public Set<Entry<String, @Nullable Object>> entrySet() {
    return Collections.unmodifiableMap(members).entrySet();
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
    members.forEach(action);
  }

  /** Its JSON. */
  @Override
  public String toString() {
    return Json.text(this);
  }
}

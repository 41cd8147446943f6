package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts an expression's value to the form in which a field stores it. */
public final class FieldValueConverter {
  private FieldValueConverter() {}

  /** Converts under the latest version of the language. */
  public static @Nullable Object convert(FieldType type, @Nullable Object value) {
    return convert(type, value, LanguageVersion.LATEST);
  }

  /**
   * Rounds half-even to the field's scale, composes text and takes an instance's id. Throws {@link
   * InvalidValue} if the result breaks a constraint.
   */
  public static @Nullable Object convert(
      FieldType type, @Nullable Object value, LanguageVersion language) {
    if (value == null) {
      return null;
    }
    if (type instanceof FieldType.ListOf list) {
      if (!(value instanceof List<?> items)) {
        throw new InvalidValue("must be a list");
      }
      List<Object> converted =
          FieldValues.mapItems(items, item -> convert(list.item(), item, language));
      FieldConstraints.checkList(list, converted);
      return converted;
    }
    Object stored;
    if (value instanceof BigDecimal || value instanceof Long) {
      stored = number(type, decimal(value));
    } else if (value instanceof FileValue && type instanceof FieldType.File) {
      stored = value;
    } else if (value instanceof Instant instant && type == FieldType.Plain.TIMESTAMP) {
      stored = instant.truncatedTo(ChronoUnit.MICROS);
    } else {
      stored = FieldValues.parse(type, FieldValues.write(value));
    }
    return FieldConstraints.accept(type, stored, language);
  }

  public static BigDecimal decimal(Object number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  private static Object number(FieldType type, BigDecimal number) {
    if (type instanceof FieldType.Decimal decimal) {
      return number.setScale(decimal.scale(), RoundingMode.HALF_EVEN);
    }
    return FieldValues.parse(
        type, Json.NODES.numberNode(number.setScale(0, RoundingMode.HALF_EVEN)));
  }
}

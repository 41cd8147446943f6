package dev.docket.internal.json;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads numbers, booleans and times from JSON, and checks their ranges. Each throws {@link
 * InvalidValue}.
 */
public final class Scalars {
  public static final long MAX_SAFE_INTEGER = (1L << 53) - 1;

  /** Digits before the point. */
  public static final int MAX_DECIMAL_DIGITS = 38;

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?[0-9]{1,100}(\\.[0-9]{1,100})?([eE][+-]?[0-9]{1,3})?");
  private static final Pattern DATE = Pattern.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          DATE + "[Tt][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]{1,9})?([Zz]|[+-][0-9]{2}:[0-9]{2})");

  private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
  private static final Instant FIRST_INSTANT = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST_INSTANT = Instant.parse("9999-12-31T23:59:59.999999Z");

  private Scalars() {}

  public static Long parseInteger(JsonNode json) {
    if (json.isNumber()) {
      BigDecimal number = parseDecimal(json);
      if (number.abs().compareTo(BigDecimal.valueOf(MAX_SAFE_INTEGER)) > 0) {
        throw new InvalidValue("must lie within ±" + MAX_SAFE_INTEGER);
      }
      if (number.stripTrailingZeros().scale() <= 0) {
        return number.longValue();
      }
    }
    throw new InvalidValue("must be a whole number");
  }

  public static BigDecimal parseDecimal(JsonNode json) {
    BigDecimal number;
    if (json.isNumber()) {
      number = json.decimalValue();
    } else if (json.isString() && DECIMAL.matcher(json.stringValue()).matches()) {
      number = new BigDecimal(json.stringValue());
    } else {
      throw new InvalidValue("must be a decimal number, such as \"12.50\"");
    }
    // Checked before any rescaling, which 1e999999999 would make endless.
    if (number.signum() == 0) {
      return BigDecimal.ZERO;
    }
    checkMagnitude(number);
    if (number.scale() > 1000) {
      throw new InvalidValue("has too many decimal places");
    }
    return number;
  }

  public static Boolean parseBoolean(JsonNode json) {
    if (!json.isBoolean()) {
      throw new InvalidValue("must be true or false");
    }
    return json.booleanValue();
  }

  public static LocalDate parseDate(JsonNode json) {
    return parseTemporal(json, DATE, LocalDate::parse, "must be a date, such as 2026-03-01");
  }

  public static Instant parseTimestamp(JsonNode json) {
    return parseTemporal(
        json,
        TIMESTAMP,
        text -> DateTimeFormatter.ISO_INSTANT.parse(text, Instant::from),
        "must be an RFC 3339 timestamp with an offset, such as 2026-03-01T09:30:00Z");
  }

  private static <T> T parseTemporal(
      JsonNode json, Pattern form, Function<String, T> parser, String rule) {
    if (!json.isString() || !form.matcher(json.stringValue()).matches()) {
      throw new InvalidValue(rule);
    }
    try {
      return parser.apply(json.stringValue());
    } catch (DateTimeException impossible) {
      throw new InvalidValue(rule);
    }
  }

  /** A date or a timestamp must lie in the years 1 to 9999. */
  public static void checkYear(Object value) {
    if (value instanceof LocalDate date) {
      checkRange(date, FIRST_DAY, LAST_DAY);
    } else if (value instanceof Instant instant) {
      checkRange(instant, FIRST_INSTANT, LAST_INSTANT);
    }
  }

  public static void checkMagnitude(BigDecimal number) {
    if ((long) number.precision() - number.scale() > MAX_DECIMAL_DIGITS) {
      throw new InvalidValue(
          "must have at most " + MAX_DECIMAL_DIGITS + " digits before the point");
    }
  }

  public static <T extends Comparable<? super T>> void checkRange(
      T value, @Nullable T min, @Nullable T max) {
    if (min != null && value.compareTo(min) < 0) {
      throw new InvalidValue("must be at least " + written(min));
    }
    if (max != null && value.compareTo(max) > 0) {
      throw new InvalidValue("must be at most " + written(max));
    }
  }

  private static String written(Object bound) {
    return bound instanceof BigDecimal number ? number.toPlainString() : bound.toString();
  }
}

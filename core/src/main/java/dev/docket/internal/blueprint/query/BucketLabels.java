package dev.docket.internal.blueprint.query;

import dev.docket.internal.json.InvalidValue;
import dev.docket.query.Bucket;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Converts between a bucket's first day, which SQL groups and sorts by, and its label. */
public final class BucketLabels {
  private static final LocalDate EXAMPLE = LocalDate.of(2030, 1, 31);
  private static final DateTimeFormatter WEEK =
      strict(
          new DateTimeFormatterBuilder()
              .appendValue(IsoFields.WEEK_BASED_YEAR, 4, 10, SignStyle.EXCEEDS_PAD)
              .appendLiteral("-W")
              .appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2)
              .parseDefaulting(ChronoField.DAY_OF_WEEK, 1));
  private static final DateTimeFormatter MONTH =
      strict(pattern("uuuu-MM").parseDefaulting(ChronoField.DAY_OF_MONTH, 1));
  private static final DateTimeFormatter QUARTER =
      strict(pattern("uuuu-'Q'Q").parseDefaulting(IsoFields.DAY_OF_QUARTER, 1));
  private static final DateTimeFormatter YEAR =
      strict(pattern("uuuu").parseDefaulting(ChronoField.DAY_OF_YEAR, 1));

  private BucketLabels() {}

  public static String write(Bucket bucket, LocalDate day) {
    return format(bucket).format(day);
  }

  /** Throws {@link InvalidValue}. */
  static LocalDate read(Bucket bucket, JsonNode label) {
    try {
      return LocalDate.parse(label.stringValue(""), format(bucket));
    } catch (DateTimeException malformed) {
      throw new InvalidValue(
          "must be a %s, such as \"%s\"".formatted(bucket.wireName(), write(bucket, EXAMPLE)));
    }
  }

  private static DateTimeFormatter format(Bucket bucket) {
    return switch (bucket) {
      case DAY -> DateTimeFormatter.ISO_LOCAL_DATE;
      case WEEK -> WEEK;
      case MONTH -> MONTH;
      case QUARTER -> QUARTER;
      case YEAR -> YEAR;
    };
  }

  private static DateTimeFormatterBuilder pattern(String pattern) {
    return new DateTimeFormatterBuilder().appendPattern(pattern);
  }

  private static DateTimeFormatter strict(DateTimeFormatterBuilder format) {
    return format.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
  }
}

package dev.docket.internal.blueprint.expression.function;

import dev.docket.internal.blueprint.expression.ExpressionFailure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates, timestamps, durations and time zones from an expression's strings. */
final class TimeFormats {
  private static final Pattern DURATION_PART =
      Pattern.compile("\\G([0-9]{1,20}(?:\\.[0-9]{0,20})?|\\.[0-9]{1,20})(h|ms|m|s|us|µs|ns)");
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private TimeFormats() {}

  static LocalDate date(String text) {
    return parse(
        text,
        given -> TimeFunctions.bounded(LocalDate.parse(given)),
        "date() needs a date, such as '2026-03-01'");
  }

  static Instant timestamp(String text) {
    return parse(
        text,
        given -> TimeFunctions.bounded(OffsetDateTime.parse(given).toInstant()),
        "timestamp() needs RFC 3339, such as '2026-03-01T09:30:00Z'");
  }

  static ZoneId zone(String text) {
    return parse(
        text,
        given -> ZoneId.of(given.matches("[0-9]{2}:[0-9]{2}") ? "+" + given : given),
        "a time zone is a name or an offset, such as 'Europe/Paris' or '+01:00'");
  }

  static Duration duration(String text) {
    return parse(
        text,
        TimeFormats::sumOfParts,
        "duration() needs hours (h), minutes (m) or seconds (s), such as '1h30m'");
  }

  /** Seconds, as CEL writes a duration: {@code 5400s}. */
  static String write(Duration duration) {
    BigDecimal seconds =
        BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
    return seconds.stripTrailingZeros().toPlainString() + "s";
  }

  private static Duration sumOfParts(String text) {
    String unsigned = text.replaceFirst("^[+-]", "");
    if (unsigned.equals("0")) {
      return Duration.ZERO;
    }
    BigDecimal nanos = BigDecimal.ZERO;
    int end = -1;
    for (Matcher part = DURATION_PART.matcher(unsigned); part.find(); end = part.end()) {
      BigDecimal unit = BigDecimal.valueOf(nanosIn(part.group(2)));
      nanos = nanos.add(new BigDecimal(part.group(1)).multiply(unit));
    }
    if (end != unsigned.length()) {
      throw new DateTimeException("Not a duration");
    }
    BigInteger[] split =
        nanos.toBigInteger().divideAndRemainder(BigInteger.valueOf(NANOS_PER_SECOND));
    Duration length = Duration.ofSeconds(split[0].longValueExact(), split[1].longValue());
    return TimeFunctions.bounded(text.startsWith("-") ? length.negated() : length);
  }

  private static long nanosIn(String unit) {
    return switch (unit) {
      case "h" -> 3600 * NANOS_PER_SECOND;
      case "m" -> 60 * NANOS_PER_SECOND;
      case "s" -> NANOS_PER_SECOND;
      case "ms" -> 1_000_000;
      case "ns" -> 1;
      default -> 1_000;
    };
  }

  private static <T> T parse(String text, Function<String, T> parser, String rule) {
    try {
      return parser.apply(text);
    } catch (DateTimeException | ArithmeticException malformed) {
      throw new ExpressionFailure(rule);
    }
  }
}

package dev.docket.internal.cli.csv;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses dates and times as people write them. It never guesses the order of day and month, the
 * century or the time zone.
 */
public final class DateParser {
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})([-/.])(\\d{1,2})\\2(\\d{1,2})");

  /**
   * Eight digits with the year first. A date with its year last never matches, since its century is
   * not a valid month.
   */
  private static final Pattern COMPACT = Pattern.compile("([12]\\d{3})(0\\d|1[0-2])(\\d{2})");

  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d{1,2})([-/.]) ?(\\d{1,2})\\2 ?(\\d{4}|\\d{2})");
  private static final Pattern NAMED =
      Pattern.compile(
          "(?:(\\d{1,2})[-. ]+([A-Za-z]{3,9})|([A-Za-z]{3,9})[. ]+(\\d{1,2}))[-., ]+(\\d{4}|\\d{2})");
  private static final Pattern WITH_TIME =
      Pattern.compile(
          "(?i)(?<date>.{6,30}?)(?:T|,? )(?<hour>\\d{1,2})(?<rest>:\\d{2}(?::\\d{2}(?:\\.\\d{1,9})?)?) ?(?<half>[AP]M)? ?(?<offset>Z|UTC|[+-]\\d{2}(?::?\\d{2})?)?");

  /** Which of day and month comes first, when both are numbers and the year is last. */
  public enum Order {
    DMY,
    MDY
  }

  private DateParser() {}

  static LocalDate date(String text, CellConventions conventions) {
    String plain = CellReader.asciiForms(text);
    Matcher timed = WITH_TIME.matcher(plain);
    try {
      if (timed.matches() && !time(timed).equals(LocalTime.MIDNIGHT)) {
        throw new UnreadableCellException("has a time of day, and the field takes only a date.");
      }
      return day(timed.matches() ? timed.group("date") : plain, conventions);
    } catch (DateTimeException impossible) {
      throw notInCalendar(conventions);
    }
  }

  static Instant timestamp(String text, CellConventions conventions) {
    String plain = CellReader.asciiForms(text);
    Matcher timed = WITH_TIME.matcher(plain);
    try {
      if (!timed.matches()) {
        return inZone(day(plain, conventions).atStartOfDay(), conventions.zone());
      }
      LocalDateTime local = day(timed.group("date"), conventions).atTime(time(timed));
      String offset = timed.group("offset");
      return inZone(
          local, offset == null ? conventions.zone() : ZoneId.of(offset.toUpperCase(Locale.ROOT)));
    } catch (DateTimeException impossible) {
      throw notInCalendar(conventions);
    }
  }

  private static UnreadableCellException notInCalendar(CellConventions conventions) {
    Order order = conventions.order();
    return new UnreadableCellException(
        "is no day or time that exists"
            + (order == null
                ? "."
                : " with --dates " + order.name().toLowerCase(Locale.ROOT) + "."));
  }

  private static Instant inZone(LocalDateTime local, @Nullable ZoneId zone) {
    if (zone == null) {
      throw new UnreadableCellException(
          "is ambiguous: it has no offset from UTC. Name its zone, as in --time-zone Europe/Paris.",
          "--time-zone");
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new UnreadableCellException(
          "%s in %s, as the clocks change. Write its offset, such as +01:00."
              .formatted(offsets.isEmpty() ? "is skipped" : "comes twice", zone));
    }
    return local.toInstant(offsets.get(0)).truncatedTo(ChronoUnit.MICROS);
  }

  private static LocalTime time(Matcher timed) {
    int hour = Integer.parseInt(timed.group("hour"));
    String half = timed.group("half");
    if (half != null) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    return LocalTime.parse("00" + timed.group("rest")).withHour(hour);
  }

  private static LocalDate day(String text, CellConventions conventions) {
    Matcher parts = YEAR_FIRST.matcher(text);
    if (parts.matches()) {
      return LocalDate.of(number(parts, 1), number(parts, 3), number(parts, 4));
    }
    if (parts.usePattern(COMPACT).matches()) {
      return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
    }
    if (parts.usePattern(YEAR_LAST).matches()) {
      return yearLast(
          number(parts, 1),
          number(parts, 3),
          year(parts.group(4), conventions),
          conventions.order());
    }
    if (parts.usePattern(NAMED).matches()) {
      boolean dayFirst = parts.group(1) != null;
      return LocalDate.of(
          year(parts.group(5), conventions),
          month(parts.group(dayFirst ? 2 : 3)),
          number(parts, dayFirst ? 1 : 4));
    }
    throw new UnreadableCellException(
        text.matches("\\d{1,5}([.,]\\d+)?")
            ? "is a number, perhaps a spreadsheet's count of days. Format the column as dates and save it again."
            : "is not a date, such as 2030-03-01.");
  }

  private static LocalDate yearLast(int first, int second, int year, @Nullable Order order) {
    if (order == null && first != second && first <= 12 && second <= 12) {
      throw new UnreadableCellException(
          "is ambiguous: it is %s with --dates dmy, and %s with --dates mdy."
              .formatted(LocalDate.of(year, second, first), LocalDate.of(year, first, second)),
          "--dates");
    }
    boolean dayFirst = order == null ? first > 12 : order == Order.DMY;
    return dayFirst ? LocalDate.of(year, second, first) : LocalDate.of(year, first, second);
  }

  private static int year(String digits, CellConventions conventions) {
    int year = Integer.parseInt(digits);
    if (digits.length() == 4) {
      return year;
    }
    Integer from = conventions.yearsFrom();
    if (from == null) {
      throw new UnreadableCellException(
          "is ambiguous: its year has no century. --years-from 1950 reads such years as 1950 to 2049.",
          "--years-from");
    }
    return from + Math.floorMod(year - from, 100);
  }

  private static Month month(String name) {
    return Arrays.stream(Month.values())
        .filter(month -> month.name().startsWith(name.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(() -> new UnreadableCellException("does not name a month in English."));
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }
}

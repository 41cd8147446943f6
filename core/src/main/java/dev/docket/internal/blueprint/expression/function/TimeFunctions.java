package dev.docket.internal.blueprint.expression.function;

import static dev.docket.internal.blueprint.expression.function.ParameterKind.DATE;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.DURATION;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.INTEGER;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.STRING;
import static dev.docket.internal.blueprint.expression.function.ParameterKind.TIMESTAMP;

import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.function.ToIntFunction;

/** Dates, and CEL's timestamps and durations. None of them reads the machine's time zone. */
final class TimeFunctions {
  private static final int LAST_YEAR = 9999;
  private static final Duration LONGEST = ChronoUnit.MILLENNIA.getDuration().multipliedBy(10);

  private TimeFunctions() {}

  static void addTo(FunctionLibrary library) {
    addDates(library);
    addConversions(library);
    addArithmetic(library);
    addParts(library);
  }

  static LocalDate bounded(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > LAST_YEAR) {
      throw new DateTimeException("Outside the years 1 to " + LAST_YEAR);
    }
    return date;
  }

  static Instant bounded(Instant instant) {
    bounded(LocalDate.ofInstant(instant, ZoneOffset.UTC));
    return instant;
  }

  static Duration bounded(Duration duration) {
    if (duration.abs().compareTo(LONGEST) > 0) {
      throw new DateTimeException("Longer than " + LONGEST);
    }
    return duration;
  }

  private static void addDates(FunctionLibrary library) {
    library.add(
        "addDays", Scalar.DATE, in -> bounded(in.date(0).plusDays(in.integer(1))), DATE, INTEGER);
    Overload.Body addMonths = in -> bounded(in.date(0).plusMonths(in.integer(1)));
    library.add("addMonths", Scalar.DATE, addMonths, DATE, INTEGER);
    Overload.Body daysUntil = in -> ChronoUnit.DAYS.between(in.date(0), in.date(1));
    library.add("daysUntil", Scalar.INTEGER, daysUntil, DATE, DATE);
    library.add("startOfMonth", Scalar.DATE, in -> in.date(0).withDayOfMonth(1), DATE);
    library.add(
        "endOfMonth",
        Scalar.DATE,
        in -> in.date(0).withDayOfMonth(in.date(0).lengthOfMonth()),
        DATE);
    addDatePart(library, "year", ChronoField.YEAR);
    addDatePart(library, "month", ChronoField.MONTH_OF_YEAR);
    addDatePart(library, "day", ChronoField.DAY_OF_MONTH);
    addDatePart(library, "dayOfWeek", ChronoField.DAY_OF_WEEK);
  }

  private static void addConversions(FunctionLibrary library) {
    Overload.Body same = in -> in.value(0);
    library.add("date", Scalar.DATE, in -> TimeFormats.date(in.textToParse(0)), STRING);
    library.add("date", Scalar.DATE, same, DATE);
    library.add("date", Scalar.DATE, in -> bounded(zoned(in).toLocalDate()), TIMESTAMP, STRING);
    library.add(
        "timestamp", Scalar.TIMESTAMP, in -> TimeFormats.timestamp(in.textToParse(0)), STRING);
    library.add("timestamp", Scalar.TIMESTAMP, same, TIMESTAMP);
    Overload.Body fromEpoch = in -> bounded(Instant.ofEpochSecond(in.integer(0)));
    library.add("timestamp", Scalar.TIMESTAMP, fromEpoch, INTEGER);
    Overload.Body startOfDay =
        in -> bounded(in.date(0).atStartOfDay(TimeFormats.zone(in.textToParse(1))).toInstant());
    library.add("timestamp", Scalar.TIMESTAMP, startOfDay, DATE, STRING);
    library.add("duration", Scalar.DURATION, in -> TimeFormats.duration(in.textToParse(0)), STRING);
    library.add("duration", Scalar.DURATION, same, DURATION);
    library.addParser("date", 0, TimeFormats::date);
    library.addParser("date", 1, TimeFormats::zone);
    library.addParser("timestamp", 0, TimeFormats::timestamp);
    library.addParser("timestamp", 1, TimeFormats::zone);
    library.addParser("duration", 0, TimeFormats::duration);
    library.add("int", Scalar.INTEGER, in -> in.instant(0).getEpochSecond(), TIMESTAMP);
    library.add("string", Scalar.STRING, in -> in.date(0).toString(), DATE);
    library.add("string", Scalar.STRING, in -> in.instant(0).toString(), TIMESTAMP);
    library.add("string", Scalar.STRING, in -> TimeFormats.write(in.duration(0)), DURATION);
  }

  private static void addArithmetic(FunctionLibrary library) {
    ValueType instant = Scalar.TIMESTAMP;
    ValueType length = Scalar.DURATION;
    library.add(
        "_+_", instant, in -> bounded(in.instant(0).plus(in.duration(1))), TIMESTAMP, DURATION);
    library.add(
        "_+_", instant, in -> bounded(in.instant(1).plus(in.duration(0))), DURATION, TIMESTAMP);
    library.add(
        "_+_", length, in -> bounded(in.duration(0).plus(in.duration(1))), DURATION, DURATION);
    library.add(
        "_-_", instant, in -> bounded(in.instant(0).minus(in.duration(1))), TIMESTAMP, DURATION);
    library.add(
        "_-_", length, in -> Duration.between(in.instant(1), in.instant(0)), TIMESTAMP, TIMESTAMP);
    library.add(
        "_-_", length, in -> bounded(in.duration(0).minus(in.duration(1))), DURATION, DURATION);
  }

  /** CEL counts months, days of the month and of the year, and weekdays from Sunday, from 0. */
  private static void addParts(FunctionLibrary library) {
    addTimestampPart(library, "getFullYear", ZonedDateTime::getYear);
    addTimestampPart(library, "getMonth", time -> time.getMonthValue() - 1);
    addTimestampPart(library, "getDate", ZonedDateTime::getDayOfMonth);
    addTimestampPart(library, "getDayOfMonth", time -> time.getDayOfMonth() - 1);
    addTimestampPart(library, "getDayOfYear", time -> time.getDayOfYear() - 1);
    addTimestampPart(library, "getDayOfWeek", time -> time.getDayOfWeek().getValue() % 7);
    addTimestampPart(library, "getHours", ZonedDateTime::getHour);
    addTimestampPart(library, "getMinutes", ZonedDateTime::getMinute);
    addTimestampPart(library, "getSeconds", ZonedDateTime::getSecond);
    addTimestampPart(library, "getMilliseconds", time -> time.get(ChronoField.MILLI_OF_SECOND));
    library.add("getHours", Scalar.INTEGER, in -> count(in, ChronoUnit.HOURS), DURATION);
    library.add("getMinutes", Scalar.INTEGER, in -> count(in, ChronoUnit.MINUTES), DURATION);
    library.add("getSeconds", Scalar.INTEGER, in -> count(in, ChronoUnit.SECONDS), DURATION);
    library.add(
        "getMilliseconds", Scalar.INTEGER, in -> count(in, ChronoUnit.MILLIS) % 1000, DURATION);
  }

  private static void addDatePart(FunctionLibrary library, String name, ChronoField field) {
    library.add(name, Scalar.INTEGER, in -> in.date(0).getLong(field), DATE);
  }

  private static void addTimestampPart(
      FunctionLibrary library, String name, ToIntFunction<ZonedDateTime> part) {
    Overload.Body body = in -> (long) part.applyAsInt(zoned(in));
    library.add(name, Scalar.INTEGER, body, TIMESTAMP);
    library.add(name, Scalar.INTEGER, body, TIMESTAMP, STRING);
    library.addParser(name, 1, TimeFormats::zone);
  }

  private static long count(CallArguments in, ChronoUnit unit) {
    return in.duration(0).dividedBy(unit.getDuration());
  }

  private static ZonedDateTime zoned(CallArguments in) {
    return in.instant(0)
        .atZone(in.count() == 2 ? TimeFormats.zone(in.textToParse(1)) : ZoneOffset.UTC);
  }
}

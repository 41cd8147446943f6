package dev.docket.internal.blueprint.model;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The instants at which a cron expression of five fields fires in a time zone. The library gives
 * local times, and this class places them around changes of the zone's offset.
 *
 * <p>A local time that occurs twice fires at its first occurrence, and one that is skipped fires
 * when the gap ends. An expression whose hour is {@code *} follows elapsed time instead.
 */
public final class Cron {

  private static final CronParser PARSER =
      new CronParser(
          CronDefinitionBuilder.defineCron()
              .withMinutes()
              .withValidRange(0, 59)
              .withStrictRange()
              .and()
              .withHours()
              .withValidRange(0, 23)
              .withStrictRange()
              .and()
              .withDayOfMonth()
              .withValidRange(1, 31)
              .supportsL()
              .withStrictRange()
              .and()
              .withMonth()
              .withValidRange(1, 12)
              .withStrictRange()
              .and()
              .withDayOfWeek()
              .withValidRange(0, 7)
              .withMondayDoWValue(1)
              .withIntMapping(7, 0)
              .withStrictRange()
              .and()
              .instance());

  /** The library takes other dialects' syntax too, and fails in its own ways on malformed text. */
  private static final Pattern ITEM =
      Pattern.compile("L|(\\*|([0-9]{1,2}|[A-Z]{3})(-([0-9]{1,2}|[A-Z]{3}))?)(/[0-9]{1,2})?");

  private final String text;
  private final ZoneId zone;
  private final ExecutionTime times;
  private final boolean everyHour;

  /** Throws {@link IllegalArgumentException} with the reason, if the text is no such expression. */
  public Cron(String text, ZoneId zone) {
    this.text = text;
    this.zone = zone;
    // The library reads SUN as 7, so that no range could start with it.
    String upper = text.strip().toUpperCase(Locale.ROOT).replace("SUN-", "0-");
    String[] fields = upper.split("\\s+", -1);
    for (String field : fields) {
      if (!Stream.of(field.split(",", -1)).allMatch(ITEM.asMatchPredicate())) {
        throw new IllegalArgumentException(
            "a field is *, a value, a range such as 1-5, a step such as */15, or a list of those");
      }
    }
    times = ExecutionTime.forCron(PARSER.parse(upper));
    everyHour = fields[1].equals("*");
    // The library would pass over an L in a list.
    if (fields[2].contains("L") && !fields[2].equals("L")) {
      throw new IllegalArgumentException("L must be the whole day of the month");
    }
  }

  public String text() {
    return text;
  }

  /** Whether any date has it. The 30th of February does not. */
  public boolean everFires() {
    return times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isPresent();
  }

  /** The first firing after an instant. */
  public Instant next(Instant after) {
    return everyHour ? nextByElapsedTime(after) : nextByLocalTime(after);
  }

  /** The last firing up to {@code now}, given one that is not after it. */
  public Instant latest(Instant firing, Instant now) {
    Duration back = Duration.ofMinutes(1);
    while (now.minus(back).isAfter(firing) && next(now.minus(back)).isAfter(now)) {
      back = back.multipliedBy(2);
    }
    Instant latest = firing;
    for (Instant each = next(Collections.max(List.of(firing, now.minus(back))));
        !each.isAfter(now);
        each = next(each)) {
      latest = each;
    }
    return latest;
  }

  private Instant nextByLocalTime(Instant after) {
    LocalDateTime local = LocalDateTime.ofInstant(after, zone);
    while (true) {
      local = nextLocal(local);
      ZoneOffsetTransition change = zone.getRules().getTransition(local);
      Instant firing =
          change != null && change.isGap() ? change.getInstant() : local.atZone(zone).toInstant();
      if (firing.isAfter(after)) {
        return firing;
      }
    }
  }

  private Instant nextByElapsedTime(Instant after) {
    Instant from = after;
    ZoneOffset offset = zone.getRules().getOffset(after);
    ZoneOffsetTransition change = zone.getRules().nextTransition(after);
    while (true) {
      Instant firing = nextLocal(LocalDateTime.ofInstant(from, offset)).toInstant(offset);
      if (change == null || firing.isBefore(change.getInstant())) {
        return firing;
      }
      from = change.getInstant().minusSeconds(1);
      offset = change.getOffsetAfter();
      change = zone.getRules().nextTransition(change.getInstant());
    }
  }

  private LocalDateTime nextLocal(LocalDateTime after) {
    return times
        .nextExecution(after.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC))
        .orElseThrow()
        .toLocalDateTime();
  }
}

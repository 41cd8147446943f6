package dev.docket.internal.projection.query.sql;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.log.LogEntry;
import dev.docket.query.Bucket;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/**
 * Lowers a date or timestamp to the first day of its bucket. A zone's offsets always come from this
 * JVM's rules, as {@code today} does, and never from the database's zone data or session.
 */
record BucketLowering(SQLDialect dialect, ZoneId zone) {
  private static final String EPOCH = "date '1970-01-01'";
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  /** Makes every stored instant positive, since integer division rounds towards zero. */
  private static final long SHIFT_DAYS = 800_000;

  /** The calendar repeats every 400 years, and so do a zone's yearly rules. */
  private static final long CYCLE_DAYS = 146_097;

  private static final LoadingCache<ZoneId, String> OFFSETS =
      Caffeine.newBuilder().build(BucketLowering::offsetTemplate);

  /** The bucket's start as an SQL date or timestamp, or a day's own number, to group by. */
  Field<?> start(Bucket bucket, AliasedField field) {
    Field<?> day =
        field.columns().type() == FieldType.Plain.DATE ? field.value() : localDay(field.value());
    if (bucket == Bucket.DAY) {
      return day;
    }
    if (dialect == SQLDialect.H2) {
      String unit = bucket == Bucket.WEEK ? "iso_week" : bucket.wireName();
      return DSL.field("date_trunc(" + unit + ", dateadd(day, {0}, " + EPOCH + "))", day);
    }
    return DSL.field(
        "date_trunc({0}, cast(" + EPOCH + " + cast({1} as integer) as timestamp))",
        DSL.inline(bucket.wireName()),
        day);
  }

  /** What {@link #start} gave, as tables hold a date. */
  Field<?> stored(Bucket bucket, Field<?> start) {
    if (bucket == Bucket.DAY) {
      return start;
    }
    return dialect == SQLDialect.H2
        ? daysSinceEpoch(start)
        : DSL.field("cast(cast({0} as date) - " + EPOCH + " as bigint)", start);
  }

  private Field<?> localDay(Field<Object> micros) {
    ZoneRules rules = zone.getRules();
    if (dialect == SQLDialect.H2 && !rules.isFixedOffset()) {
      // H2 runs in this JVM, and takes a zone's rules from it. Its count of nanoseconds would
      // overflow, so whole days are added apart.
      return daysSinceEpoch(
          DSL.field(
              "dateadd(microsecond, mod({0}, {2}), dateadd(day, {0} / {2}, timestamp with time zone '1970-01-01 00:00:00Z')) at time zone {1}",
              micros, DSL.inline(zone.getId()), DSL.inline(MICROS_PER_DAY)));
    }
    return DSL.field(
        "(({0} + (%s) + %s) / %s - %s)"
            .formatted(OFFSETS.get(zone), SHIFT_DAYS * MICROS_PER_DAY, MICROS_PER_DAY, SHIFT_DAYS),
        micros);
  }

  private static Field<?> daysSinceEpoch(Field<?> time) {
    return DSL.field("datediff(day, " + EPOCH + ", {0})", time);
  }

  /**
   * The zone's offset in microseconds at the instant {@code {0}}. PostgreSQL finds it by binary
   * search among the listed transitions and one cycle of those that recur.
   */
  private static String offsetTemplate(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    if (rules.isFixedOffset()) {
      return Long.toString(rules.getOffset(Instant.EPOCH).getTotalSeconds() * MICROS_PER_SECOND);
    }
    List<ZoneOffsetTransition> transitions = new ArrayList<>(rules.getTransitions());
    Instant cycleStart =
        transitions.get(transitions.size() - 1).getInstant().plus(366, ChronoUnit.DAYS);
    Instant cycleEnd = cycleStart.plus(CYCLE_DAYS, ChronoUnit.DAYS);
    for (var next = rules.nextTransition(transitions.get(transitions.size() - 1).getInstant());
        next != null && next.getInstant().isBefore(cycleEnd);
        next = rules.nextTransition(next.getInstant())) {
      transitions.add(next);
    }
    String instants =
        transitions.stream()
            .map(change -> Long.toString(LogEntry.micros(change.getInstant())))
            .collect(joining(","));
    String offsets =
        transitions.stream()
            .map(change -> "," + change.getOffsetAfter().getTotalSeconds() * MICROS_PER_SECOND)
            .collect(joining());
    return "(cast('{%s%s}' as bigint[]))[1 + width_bucket(case when {0} < %s then {0} else %3$s + mod({0} - %3$s, %s) end, cast('{%s}' as bigint[]))]"
        .formatted(
            transitions.get(0).getOffsetBefore().getTotalSeconds() * MICROS_PER_SECOND,
            offsets,
            LogEntry.micros(cycleStart),
            CYCLE_DAYS * MICROS_PER_DAY,
            instants);
  }
}

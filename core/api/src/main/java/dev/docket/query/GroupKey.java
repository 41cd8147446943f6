package dev.docket.query;

import dev.docket.value.AnyValue;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What rows are grouped by, named {@code as}: a field's value, its bucket, or its band.
 *
 * @param bounds ascending values as on the wire. A band's number is how many of them a value has
 *     reached
 * @param ages like {@code bounds}, for the number of days since a date or timestamp
 */
public record GroupKey(
    String field,
    @Nullable Bucket bucket,
    @Nullable List<AnyValue> bounds,
    @Nullable List<AnyValue> ages,
    String as) {
  public GroupKey {
    bounds = bounds == null ? null : List.copyOf(bounds);
    ages = ages == null ? null : List.copyOf(ages);
  }

  public static GroupKey of(String field) {
    return new GroupKey(field, null, null, null, field);
  }

  public static GroupKey bucket(String field, Bucket bucket, String as) {
    return new GroupKey(field, bucket, null, null, as);
  }

  /** Each bound may be a number, a LocalDate, an Instant, or the text of one. */
  public static GroupKey bands(String field, String as, Object... bounds) {
    return new GroupKey(field, null, Stream.of(bounds).map(AnyValue::of).toList(), null, as);
  }

  public static GroupKey ages(String field, String as, Integer... days) {
    return new GroupKey(field, null, null, Stream.of(days).map(AnyValue::of).toList(), as);
  }
}

package dev.docket.query;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A value computed for each group, and named {@code as}. Absent values are ignored.
 *
 * @param field null only to count rows
 */
public record Aggregate(Kind kind, @Nullable String field, String as) {
  /** The aggregate function. */
  public enum Kind {
    COUNT,
    SUM,
    MIN,
    MAX,
    AVG;

    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Aggregate count(String as) {
    return new Aggregate(Kind.COUNT, null, as);
  }

  public static Aggregate sum(String field, String as) {
    return new Aggregate(Kind.SUM, field, as);
  }
}

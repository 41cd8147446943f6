package dev.docket.query;

import org.jspecify.annotations.Nullable;

/**
 * A value computed for each group, and named {@code as}. Absent values are ignored.
 *
 * @param field null only to count rows
 * @param filter which of the group's rows it reads; null for all
 */
public record Aggregate(Kind kind, @Nullable String field, String as, @Nullable Filter filter) {
  /** The aggregate function. */
  public enum Kind {
    COUNT("count"),
    COUNT_DISTINCT("countDistinct"),
    SUM("sum"),
    MIN("min"),
    MAX("max"),
    AVG("avg");

    private final String wireName;

    Kind(String wireName) {
      this.wireName = wireName;
    }

    public String wireName() {
      return wireName;
    }
  }

  public Aggregate(Kind kind, @Nullable String field, String as) {
    this(kind, field, as, null);
  }

  public static Aggregate count(String as) {
    return new Aggregate(Kind.COUNT, null, as);
  }

  public static Aggregate countDistinct(String field, String as) {
    return new Aggregate(Kind.COUNT_DISTINCT, field, as);
  }

  public static Aggregate sum(String field, String as) {
    return new Aggregate(Kind.SUM, field, as);
  }

  public Aggregate where(Filter condition) {
    return new Aggregate(kind, field, as, condition);
  }
}

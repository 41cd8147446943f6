package dev.docket.query;

/** One key of an order. Absent values come last either way. */
public record Sort(String field, boolean descending) {
  public static Sort asc(String field) {
    return new Sort(field, false);
  }

  public static Sort desc(String field) {
    return new Sort(field, true);
  }
}

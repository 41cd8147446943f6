package dev.docket.query;

import java.util.Locale;

/** A calendar period that dates and timestamps are grouped into, in the program's time zone. */
public enum Bucket {
  /** {@code 2030-01-31} */
  DAY,
  /** An ISO week: {@code 2030-W05} */
  WEEK,
  /** {@code 2030-01} */
  MONTH,
  /** {@code 2030-Q1} */
  QUARTER,
  /** {@code 2030} */
  YEAR;

  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}

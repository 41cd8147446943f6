package dev.docket.query;

import org.jspecify.annotations.Nullable;

/**
 * Which rows of the answer to return.
 *
 * @param after the {@code next} cursor of the page before
 * @param countUpTo the answer's {@code total} stops at this number. Null counts every match
 */
public record Page(int limit, @Nullable String after, @Nullable Long countUpTo) {
  public static final Page FIRST = new Page(QueryLimits.DEFAULT_PAGE_ROWS, null);

  public Page(int limit, @Nullable String after) {
    this(limit, after, null);
  }
}

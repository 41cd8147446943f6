package dev.docket.query;

import org.jspecify.annotations.Nullable;

/**
 * Which rows of the answer to return.
 *
 * @param after the {@code next} cursor of the page before
 */
public record Page(int limit, @Nullable String after) {
  public static final Page FIRST = new Page(QueryLimits.DEFAULT_PAGE_ROWS, null);
}

package dev.docket.query;

import dev.docket.internal.support.QueryRefusals;
import org.jspecify.annotations.Nullable;

/** How large a query may be, whether it came as JSON or was built in Java. */
public final class QueryLimits {
  public static final int DEFAULT_PAGE_ROWS = 100;
  public static final int MAX_PAGE_ROWS = 1_000;
  public static final int MAX_FILTER_DEPTH = 32;
  public static final int MAX_FILTER_PARTS = 500;

  /** In all of a filter's {@code in} lists together. */
  public static final int MAX_LISTED_VALUES = 2_000;

  public static final int MAX_SELECTED = 500;
  public static final int MAX_SORT_KEYS = 8;
  public static final int MAX_GROUP_FIELDS = 8;
  public static final int MAX_AGGREGATES = 32;
  public static final int MAX_SEARCH_LENGTH = 1_000;
  public static final int MAX_CURSOR_LENGTH = 1 << 20;

  private int parts;
  private int listedValues;

  private QueryLimits() {}

  /** Refuses with {@code QUERY_INVALID}, naming the limit that the request is past. */
  public static void check(QueryRequest request) {
    Page page = request.page();
    if (page.limit() < 1 || page.limit() > MAX_PAGE_ROWS) {
      throw QueryRefusals.invalid("page.limit must be from 1 to " + MAX_PAGE_ROWS + ".");
    }
    atMost("page.after", length(page.after()), MAX_CURSOR_LENGTH, "characters");
    atMost("search", length(request.search()), MAX_SEARCH_LENGTH, "characters");
    atMost("select", request.select().size(), MAX_SELECTED, "fields");
    atMost("sort", request.sort().size(), MAX_SORT_KEYS, "keys");
    if (request.group() != null) {
      atMost("group.by", request.group().by().size(), MAX_GROUP_FIELDS, "fields");
      atMost("group.aggregates", request.group().aggregates().size(), MAX_AGGREGATES, "aggregates");
    }
    if (request.filter() != null) {
      new QueryLimits().measure(request.filter(), 1);
    }
  }

  static void checkDepth(int depth) {
    atMost("filter", depth, MAX_FILTER_DEPTH, "levels");
  }

  private void measure(Filter filter, int depth) {
    checkDepth(depth);
    atMost("filter", ++parts, MAX_FILTER_PARTS, "parts");
    if (filter instanceof Filter.And and) {
      and.parts().forEach(part -> measure(part, depth + 1));
    } else if (filter instanceof Filter.Or or) {
      or.parts().forEach(part -> measure(part, depth + 1));
    } else if (filter instanceof Filter.Not not) {
      measure(not.inner(), depth + 1);
    } else if (filter instanceof Filter.Test test) {
      listedValues += test.value().size();
      atMost("filter", listedValues, MAX_LISTED_VALUES, "values in its lists");
    }
  }

  private static int length(@Nullable String text) {
    return text == null ? 0 : text.codePointCount(0, text.length());
  }

  private static void atMost(String member, int size, int limit, String unit) {
    if (size > limit) {
      throw QueryRefusals.invalid(member + " may have at most " + limit + " " + unit + ".");
    }
  }
}

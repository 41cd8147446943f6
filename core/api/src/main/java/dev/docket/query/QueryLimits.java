package dev.docket.query;

import dev.docket.internal.request.QueryRefusals;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How large a query may be, whether it came as JSON or was built in Java. */
public final class QueryLimits {
  public static final int DEFAULT_PAGE_ROWS = 100;
  public static final int MAX_PAGE_ROWS = 1_000;
  public static final int MAX_FILTER_DEPTH = 32;
  public static final int MAX_FILTER_PARTS = 500;

  /** In all of a query's {@code in} lists together. */
  public static final int MAX_LISTED_VALUES = 2_000;

  public static final int MAX_SELECTED = 500;
  public static final int MAX_SORT_KEYS = 8;
  public static final int MAX_GROUP_FIELDS = 8;
  public static final int MAX_AGGREGATES = 32;
  public static final int MAX_BOUNDS = 100;

  /** How many collections a query may read, by {@code include} and {@code any} together. */
  public static final int MAX_COLLECTIONS = 16;

  /** How deep {@code include} may nest. */
  public static final int MAX_INCLUDE_DEPTH = 4;

  /** Included rows on one page, at all levels together. */
  public static final int MAX_INCLUDED_ROWS = 10_000;

  public static final int MAX_SEARCH_LENGTH = 1_000;
  public static final int MAX_CURSOR_LENGTH = 1 << 20;

  private int parts;
  private int listedValues;
  private int collections;

  private QueryLimits() {}

  /** Refuses with {@code QUERY_INVALID}, naming the limit that the request is past. */
  public static void check(QueryRequest request) {
    Page page = request.page();
    checkRows("page.limit", page.limit());
    if (page.countUpTo() != null && page.countUpTo() < 0) {
      throw QueryRefusals.invalid("page.countUpTo must be at least 0.");
    }
    atMost("page.after", length(page.after()), MAX_CURSOR_LENGTH, "characters");
    atMost("search", length(request.search()), MAX_SEARCH_LENGTH, "characters");
    var limits = new QueryLimits();
    limits.measure(request.select(), request.filter(), request.sort(), request.include(), 1);
    if (request.group() != null) {
      limits.measure(request.group());
    }
  }

  static void check(Grouping group) {
    new QueryLimits().measure(group);
  }

  static void checkDepth(int depth) {
    atMost("filter", depth, MAX_FILTER_DEPTH, "levels");
  }

  static void checkIncludeDepth(int depth) {
    atMost("include", depth, MAX_INCLUDE_DEPTH, "levels");
  }

  private static void checkRows(String member, int rows) {
    if (rows < 1 || rows > MAX_PAGE_ROWS) {
      throw QueryRefusals.invalid(member + " must be from 1 to " + MAX_PAGE_ROWS + ".");
    }
  }

  /** Measures what a query and an include both have. */
  private void measure(
      List<String> select,
      @Nullable Filter filter,
      List<Sort> sort,
      List<Include> includes,
      int depth) {
    atMost("select", select.size(), MAX_SELECTED, "fields");
    atMost("sort", sort.size(), MAX_SORT_KEYS, "keys");
    measure(filter, 1);
    for (Include include : includes) {
      checkIncludeDepth(depth);
      countCollection();
      checkRows("include.limit", include.limit());
      measure(include.select(), include.filter(), include.sort(), include.include(), depth + 1);
    }
  }

  private void measure(Grouping group) {
    atMost("group.by", group.by().size(), MAX_GROUP_FIELDS, "fields");
    atMost("group.aggregates", group.aggregates().size(), MAX_AGGREGATES, "aggregates");
    for (GroupKey key : group.by()) {
      atMost("bounds", key.bounds() == null ? 0 : key.bounds().size(), MAX_BOUNDS, "values");
      atMost("ages", key.ages() == null ? 0 : key.ages().size(), MAX_BOUNDS, "values");
    }
    group.aggregates().forEach(aggregate -> measure(aggregate.filter(), 1));
    measure(group.having(), 1);
  }

  private void measure(@Nullable Filter filter, int depth) {
    if (filter == null) {
      return;
    }
    checkDepth(depth);
    atMost("filter", ++parts, MAX_FILTER_PARTS, "parts");
    if (filter instanceof Filter.And and) {
      and.parts().forEach(part -> measure(part, depth + 1));
    } else if (filter instanceof Filter.Or or) {
      or.parts().forEach(part -> measure(part, depth + 1));
    } else if (filter instanceof Filter.Not not) {
      measure(not.inner(), depth + 1);
    } else if (filter instanceof Filter.Any any) {
      countCollection();
      measure(any.filter(), depth + 1);
    } else if (filter instanceof Filter.Test test) {
      listedValues += test.value().value() instanceof List<?> list ? list.size() : 0;
      atMost("filter", listedValues, MAX_LISTED_VALUES, "values in its lists");
    }
  }

  private void countCollection() {
    atMost("A query", ++collections, MAX_COLLECTIONS, "uses of include and any");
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

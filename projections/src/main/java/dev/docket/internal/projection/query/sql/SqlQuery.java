package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.value.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * A checked query, with the connection and the rows that it runs on.
 *
 * @param among null unless its rows were chosen beforehand, as an include's members are
 */
public record SqlQuery(
    DSLContext sql, RowSource source, CheckedQuery query, @Nullable KeyList among) {
  public SqlQuery(DSLContext sql, RowSource source, CheckedQuery query) {
    this(sql, source, query, null);
  }

  /**
   * A page's rows, and the cursor for the next.
   *
   * @param total of all pages, if fetching this one gave it
   * @param bytes about how much of the heap it takes
   */
  public record FetchedPage(
      List<Values> rows, @Nullable String next, @Nullable Long total, long bytes) {}

  public FetchedPage fetchPage() {
    try (var pages = new PageFetcher(this)) {
      return pages.first();
    }
  }

  /** How many rows, or groups, all pages have together. It may stop at {@code countUpTo}. */
  public long count() {
    boolean isEveryRow = query.grouped().isEmpty() && query.isUnfiltered();
    return (isEveryRow ? source.liveRows(query.projection()) : Optional.<Long>empty())
        .orElseGet(this::countMatches);
  }

  private long countMatches() {
    LoweredQuery rows = lower(List.of(), query.restrictions().narrowestIndex());
    Long most = query.request().page().countUpTo();
    var count = sql.select(DSL.field("count(*)", Long.class));
    return (most == null
            ? count.from(rows.from()).where(rows.where())
            : count.from(
                DSL.selectOne()
                    .from(rows.from())
                    .where(rows.where())
                    .limit(most)
                    .asTable("counted")))
        .fetchSingle()
        .value1();
  }

  SqlQuery limitedTo(KeyList keys) {
    return new SqlQuery(sql, source, query, keys);
  }

  SqlQuery startingAt(String cursor) {
    return new SqlQuery(sql, source, query.startingAt(cursor), among);
  }

  SqlComparisons comparisons() {
    return new SqlComparisons(
        sql.family(), query.projection().tenant(), query.projection().table().collation());
  }

  /** The answer's rows or groups. See {@link #lowerRows} for the parameters. */
  LoweredQuery lower(List<OutputColumn> wanted, Optional<List<Projection.Order>> index) {
    if (query.grouped().isEmpty()) {
      return lowerRows(wanted, index);
    }
    var joins = new JoinBuilder(source, query, index, comparisons());
    return new GroupLowering(query, joins, comparisons()).lower(where(joins));
  }

  /**
   * The matching rows, before any grouping.
   *
   * @param wanted the outputs that will be read. Only they and the conditions add joins
   * @param index the keys of the index to read by, unless the query has a {@link DrivingPath}. The
   *     primary key has none
   */
  LoweredQuery lowerRows(List<OutputColumn> wanted, Optional<List<Projection.Order>> index) {
    JoinBuilder joins =
        among == null
            ? new JoinBuilder(source, query, index, comparisons())
            : new JoinBuilder(source, query.projection(), among, comparisons());
    Condition where = where(joins);
    Map<String, AliasedField> fields = new HashMap<>();
    wanted.forEach(output -> fields.put(output.name(), joins.field(output.source())));
    return new LoweredQuery(
        joins.table(),
        where,
        fields,
        query.indexed() ? List.of(joins.tenant()) : List.of(),
        joins.access());
  }

  private Condition where(JoinBuilder joins) {
    return new FilterLowering(joins, comparisons())
        .visibleRows(query.projection(), query.criterion());
  }
}

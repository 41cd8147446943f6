package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.query.sql.KeysetOrder.TextOrder;
import dev.docket.internal.projection.table.StoredText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jooq.Condition;
import org.jooq.Cursor;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.SortField;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * An answer's rows or groups after its cursor, in order, read as they are needed. Each has the
 * query's {@link CheckedQuery#outputs}.
 *
 * <p>H2 holds a statement's whole result in this process. So where rows may be large or many, only
 * their ids are sorted, and the rest is read in batches.
 */
final class SortedRows implements AutoCloseable {
  /** The limit that reads to the end. */
  static final long ALL = Long.MAX_VALUE;

  private static final int FETCH_ROWS = 128;

  /** How many rows H2 sorts in a small heap, before it moves them to a file. */
  private static final int SORTED_ROWS = 10_000;

  private final SqlQuery statement;
  private final DSLContext sql;
  private final CheckedQuery query;
  private final long limit;

  /** The most characters that a row can have. */
  private final long width;

  private final boolean sortsIds;

  /** The outputs that the sorting statement reads. It joins no table only to measure a text. */
  private final List<OutputColumn> sorted;

  private final LoweredQuery rows;
  private final List<SortField<Object>> order = new ArrayList<>();
  private final Iterator<Condition> ranges;
  private final Deque<Record> ready = new ArrayDeque<>();
  private @Nullable Cursor<Record> cursor;
  private long fetched;

  SortedRows(SqlQuery statement, TextOrder textOrder, long limit) {
    this.statement = statement;
    this.limit = limit;
    sql = statement.sql();
    query = statement.query();
    width = Math.max(1, LongTextGuard.width(query.outputs()));
    long held = textOrder == TextOrder.PREFIX && statement.among() == null ? limit : SORTED_ROWS;
    sortsIds =
        query.grouped().isEmpty()
            && (limit == ALL
                || (sql.family() == SQLDialect.H2 && width * held > PageFetcher.MAX_PAGE_BYTES));
    sorted =
        query.outputs().stream()
            .filter(output -> !sortsIds || query.indexed() || needsNoFurtherJoin(output))
            .toList();
    rows =
        statement.lower(
            sorted,
            query.indexed()
                ? Optional.of(query.orderIndex().orElse(List.of()))
                : query.restrictions().narrowestIndex());
    var keyset = new KeysetOrder(query, rows, statement.comparisons(), textOrder);
    rows.indexPrefix().forEach(column -> order.add(column.asc()));
    if (query.indexed()) {
      order.addAll(keyset.fixedKeys(id()));
    }
    order.addAll(keyset.order());
    ranges = keyset.ranges().iterator();
  }

  /** Whether each row ends with the number of groups, which saves grouping again to count them. */
  boolean countsGroups() {
    return !query.grouped().isEmpty() && query.after() == null;
  }

  boolean hasNext() {
    while (ready.isEmpty() && (cursor == null || !cursor.hasNext())) {
      if (fetched == limit || !ranges.hasNext()) {
        return false;
      }
      close();
      cursor = open(ranges.next());
    }
    return true;
  }

  Record next() {
    if (ready.isEmpty() && sortsIds) {
      ready.addAll(read(nextIds()));
    }
    return ready.isEmpty() ? fetchNext() : ready.removeFirst();
  }

  /** Makes a row that was taken the next one again. */
  void putBack(Record row) {
    ready.addFirst(row);
  }

  @Override
  public void close() {
    if (cursor != null) {
      cursor.close();
    }
  }

  private Cursor<Record> open(Condition range) {
    List<Field<?>> columns =
        new ArrayList<>(
            sortsIds ? List.of(id().value(), LongTextGuard.length(rows, sorted)) : values(rows));
    if (countsGroups()) {
      columns.add(DSL.field("count(*) over ()", Long.class));
    }
    Condition bound =
        query.indexed() || !query.grouped().isEmpty()
            ? DSL.noCondition()
            : SampledBound.of(statement, rows, range, order.get(0), limit);
    var select =
        rows.access()
            .planned(sql, query.after() != null)
            .select(columns)
            .from(rows.from())
            .where(rows.where(), range, bound)
            .orderBy(order);
    long fitting = sortsIds ? FETCH_ROWS : PageFetcher.MAX_PAGE_BYTES / width;
    int fetchSize = (int) Math.max(1, Math.min(FETCH_ROWS, fitting));
    if (limit == ALL) {
      return select.fetchSize(fetchSize).fetchLazy();
    }
    // PostgreSQL works in parallel only if it is asked for all rows at once, with no fetch size.
    Select<Record> page = select.limit(limit - fetched);
    if (fitting >= limit) {
      return page.fetchLazy();
    }
    return query.indexed() || sql.family() == SQLDialect.H2
        ? page.fetchSize(fetchSize).fetchLazy()
        : endingWhenFull(page).fetchLazy();
  }

  /** Leaves out the rows after the first one that a page has no room for. */
  private Select<Record> endingWhenFull(Select<Record> page) {
    String[] names =
        IntStream.range(0, page.getSelect().size()).mapToObj(i -> "c" + i).toArray(String[]::new);
    Table<Record> all = page.asTable("p", names);
    Field<Long> held =
        DSL.sum(LongTextGuard.length(sorted, List.of(all.fields())))
            .over(DSL.rowsBetweenUnboundedPreceding().andPreceding(2))
            .cast(Long.class)
            .as("held");
    Table<Record> counted = DSL.select(all.fields()).select(held).from(all).asTable("h");
    return sql.select(counted.fields(names))
        .from(counted)
        .where(DSL.coalesce(held, 0L).lt(PageFetcher.MAX_PAGE_BYTES / 2));
  }

  private Record fetchNext() {
    fetched++;
    return requireNonNull(requireNonNull(cursor).fetchNext());
  }

  /** As many as can fill a page. A text that was not measured counts as its longest. */
  private List<String> nextIds() {
    long unmeasured = width - LongTextGuard.width(sorted);
    List<String> ids = new ArrayList<>();
    long characters = 0;
    while (ids.size() < query.limit()
        && 2 * characters < PageFetcher.MAX_PAGE_BYTES
        && requireNonNull(cursor).hasNext()) {
      Record row = fetchNext();
      ids.add(StoredText.decode((String) row.get(0), sql.family()));
      characters += (Long) row.get(1) + unmeasured;
    }
    return ids;
  }

  private List<Record> read(List<String> ids) {
    LoweredQuery batch =
        statement.limitedTo(KeyList.ofIds(ids)).lowerRows(query.outputs(), Optional.empty());
    return sql.select(values(batch))
        .from(batch.from())
        .where(batch.where())
        .orderBy(KeyList.ORDINAL)
        .fetch();
  }

  private List<Field<Object>> values(LoweredQuery from) {
    return query.outputs().stream().map(output -> from.field(output).value()).toList();
  }

  private boolean needsNoFurtherJoin(OutputColumn output) {
    return output.source().hops().isEmpty()
        || query.keys().stream().anyMatch(key -> key.output().name().equals(output.name()));
  }

  private AliasedField id() {
    return rows.field(query.keys().get(query.keys().size() - 1).output());
  }
}

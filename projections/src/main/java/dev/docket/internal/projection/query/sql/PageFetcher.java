package dev.docket.internal.projection.query.sql;

import dev.docket.internal.json.Json;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.query.check.SortKey;
import dev.docket.internal.projection.query.sql.KeysetOrder.TextOrder;
import dev.docket.internal.projection.table.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Cursor;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jooq.SortField;
import tools.jackson.databind.node.ObjectNode;

/** Fetches one page of an answer. */
final class PageFetcher {
  /** A page ends early, with a cursor, once its rows hold about this much. */
  static final long MAX_PAGE_BYTES = 8 << 20;

  static final int VALUE_BYTES = 96;
  private static final int FETCH_ROWS = 128;

  /** How many rows H2 sorts in a small heap, before it moves them to a file. */
  private static final int SORTED_ROWS = 10_000;

  private final DSLContext sql;
  private final SqlQuery statement;
  private final CheckedQuery query;

  private final List<OutputColumn> outputs;
  private final LoweredQuery rows;

  PageFetcher(SqlQuery statement) {
    this.statement = statement;
    sql = statement.sql();
    query = statement.query();
    outputs =
        Stream.concat(query.shown().stream(), query.keys().stream().map(SortKey::output)).toList();
    rows =
        statement.lower(
            outputs, query.indexed() ? query.orderIndex() : query.restrictions().narrowestIndex());
  }

  /**
   * Tries the index's order first. If the page reaches a text that the indexed prefix does not hold
   * whole, it sorts by the full texts instead.
   */
  SqlQuery.FetchedPage fetch() {
    if (query.indexed() && (query.after() == null || fitsPrefixes(query.after()))) {
      PageBuilder page = fill(TextOrder.PREFIX);
      if (page.fitsPrefixes) {
        return page.finish();
      }
    }
    if (sql.family() == SQLDialect.H2) {
      LongTextGuard.requireComparable(statement);
    }
    return fill(TextOrder.WHOLE).finish();
  }

  private PageBuilder fill(TextOrder textOrder) {
    var keyset = new KeysetOrder(query, rows, statement.comparisons(), textOrder);
    List<SortField<Object>> order = new ArrayList<>();
    rows.indexPrefix().forEach(column -> order.add(column.asc()));
    if (query.indexed()) {
      order.addAll(
          keyset.fixedKeys(rows.field(query.keys().get(query.keys().size() - 1).output())));
    }
    order.addAll(keyset.order());
    var page = new PageBuilder();
    long width = Math.max(1, LongTextGuard.width(outputs));
    for (Condition range : keyset.ranges()) {
      int limit = query.limit() + 1 - page.written.size();
      Condition wanted = range;
      if (mayHoldTooMuch(width, textOrder)) {
        OutputColumn id = query.keys().get(query.keys().size() - 1).output();
        List<Object> ids =
            LongTextGuard.firstIds(
                sql, rows, id, outputs, range, order, limit, (MAX_PAGE_BYTES - page.bytes + 1) / 2);
        if (ids.isEmpty()) {
          continue;
        }
        wanted = range.and(rows.field(id).value().in(ids));
        limit = ids.size();
      }
      try (Cursor<Record> found =
          sql.select(outputs.stream().map(output -> rows.field(output).value()).toList())
              .from(rows.from())
              .where(rows.where(), wanted)
              .orderBy(order)
              .limit(limit)
              .fetchSize(fetchSize(width))
              .fetchLazy()) {
        for (Record row : found) {
          if (page.isFull()) {
            page.hasMore = true;
            return page;
          }
          page.add(row);
        }
      }
    }
    return page;
  }

  /** PostgreSQL groups in parallel only if it is asked for all rows at once, which 0 does. */
  private int fetchSize(long width) {
    long fitting = MAX_PAGE_BYTES / width;
    return !query.grouped().isEmpty() && fitting > query.limit()
        ? 0
        : (int) Math.max(1, Math.min(FETCH_ROWS, fitting));
  }

  /** H2 holds every row that it has to sort, and else all of the page. */
  private boolean mayHoldTooMuch(long width, TextOrder textOrder) {
    long held = textOrder == TextOrder.PREFIX ? query.limit() + 1 : SORTED_ROWS;
    return sql.family() == SQLDialect.H2
        && query.grouped().isEmpty()
        && width * held > MAX_PAGE_BYTES;
  }

  private boolean fitsPrefixes(List<Optional<Object>> keys) {
    for (int i = 0; i < keys.size(); i++) {
      if (!query.keys().get(i).breaksTies()
          && keys.get(i).orElse(null) instanceof String text
          && query.projection().table().collation().fillsPrefix(text)) {
        return false;
      }
    }
    return true;
  }

  /** A page as its rows arrive. */
  private final class PageBuilder {
    final List<ObjectNode> written = new ArrayList<>();
    List<Optional<Object>> lastKeys = List.of();
    long bytes;
    boolean fitsPrefixes = true;
    boolean hasMore;

    boolean isFull() {
      return written.size() == query.limit() || bytes >= MAX_PAGE_BYTES;
    }

    void add(Record row) {
      ObjectNode json = Json.object();
      List<Optional<Object>> keys = new ArrayList<>();
      for (int i = 0; i < outputs.size(); i++) {
        OutputColumn output = outputs.get(i);
        Object value =
            ColumnType.decode(rows.field(output).columns().type(), row.get(i), sql.family());
        bytes += value instanceof String text ? 2L * text.length() : 0;
        if (i < query.shown().size()) {
          json.set(output.name(), output.write(value));
          bytes += VALUE_BYTES;
        } else {
          keys.add(Optional.ofNullable(value));
        }
      }
      written.add(json);
      lastKeys = keys;
      fitsPrefixes = fitsPrefixes && query.indexed() && fitsPrefixes(keys);
    }

    SqlQuery.FetchedPage finish() {
      String next = hasMore ? query.cursorCodec().write(lastKeys) : null;
      return new SqlQuery.FetchedPage(written, next, bytes + (next == null ? 0 : next.length()));
    }
  }
}

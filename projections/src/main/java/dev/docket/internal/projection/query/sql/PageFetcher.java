package dev.docket.internal.projection.query.sql;

import dev.docket.internal.json.Json;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.query.sql.KeysetOrder.TextOrder;
import dev.docket.internal.projection.query.sql.SqlQuery.FetchedPage;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Fetches the pages of an answer, one after another. */
public final class PageFetcher implements AutoCloseable {
  /** A page ends early, with a cursor, once its rows hold about this much. */
  static final long MAX_PAGE_BYTES = 8 << 20;

  static final int VALUE_BYTES = 96;

  private final SqlQuery statement;
  private final CheckedQuery query;
  private final List<OutputColumn> outputs;

  /** All rows after the first page, in an order that no index has. They are sorted only once. */
  private @Nullable SortedRows rest;

  public PageFetcher(SqlQuery statement) {
    this.statement = RareMatches.of(statement).map(statement::limitedTo).orElse(statement);
    query = statement.query();
    outputs = query.outputs();
  }

  public FetchedPage first() {
    return fetch(statement);
  }

  /** The page after the last one that this gave, or null if there is none. */
  public @Nullable FetchedPage after(FetchedPage last) {
    if (last.next() == null) {
      return null;
    }
    if (query.indexed()) {
      return fetch(statement.startingAt(last.next()));
    }
    if (rest == null) {
      rest = new SortedRows(statement.startingAt(last.next()), TextOrder.WHOLE, SortedRows.ALL);
    }
    return new PageBuilder(rest).finish();
  }

  @Override
  public void close() {
    if (rest != null) {
      rest.close();
    }
  }

  /**
   * Tries the index's order first. If the page reaches a text that the indexed prefix does not hold
   * whole, it sorts by the full texts instead.
   */
  private FetchedPage fetch(SqlQuery from) {
    List<Optional<Object>> after = from.query().after();
    if (query.indexed() && (after == null || fitsPrefixes(after))) {
      try (var rows = new SortedRows(from, TextOrder.PREFIX, query.limit() + 1)) {
        var page = new PageBuilder(rows);
        if (page.taken.stream().map(this::keys).allMatch(this::fitsPrefixes)) {
          return page.finish();
        }
      }
    }
    if (from.sql().family() == SQLDialect.H2) {
      LongTextGuard.requireComparable(from);
    }
    try (var rows = new SortedRows(from, TextOrder.WHOLE, query.limit() + 1)) {
      return new PageBuilder(rows).finish();
    }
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

  private List<Optional<Object>> keys(Record row) {
    List<Optional<Object>> keys = new ArrayList<>();
    for (int i = query.shown().size(); i < outputs.size(); i++) {
      keys.add(Optional.ofNullable(value(row, i)));
    }
    return keys;
  }

  private @Nullable Object value(Record row, int column) {
    return ColumnType.decode(
        outputs.get(column).sqlType(), row.get(column), statement.sql().family());
  }

  /** Takes one page's rows. */
  private final class PageBuilder {
    final SortedRows rows;
    final List<Record> taken = new ArrayList<>();
    long bytes;

    PageBuilder(SortedRows rows) {
      this.rows = rows;
      while (taken.size() < query.limit() && bytes < MAX_PAGE_BYTES && rows.hasNext()) {
        Record row = rows.next();
        taken.add(row);
        bytes += (long) VALUE_BYTES * query.shown().size();
        for (int i = 0; i < outputs.size(); i++) {
          bytes += row.get(i) instanceof String text ? 2L * text.length() : 0;
        }
      }
    }

    /** Adds the included members, and puts back the rows whose members do not fit. */
    FetchedPage finish() {
      List<ObjectNode> written = taken.stream().map(this::write).toList();
      if (!query.includes().isEmpty() && !written.isEmpty()) {
        IncludeFetcher.Fitting fitting = new IncludeFetcher(statement, written).fetch();
        written = List.copyOf(written.subList(0, fitting.rows()));
        bytes += fitting.bytes();
        for (int i = taken.size() - 1; i >= written.size(); i--) {
          rows.putBack(taken.get(i));
        }
      }
      String next =
          rows.hasNext() ? query.cursorCodec().write(keys(taken.get(written.size() - 1))) : null;
      return new FetchedPage(
          written.stream().map(Values::of).toList(),
          next,
          total(),
          bytes + (next == null ? 0 : next.length()));
    }

    private @Nullable Long total() {
      if (statement.among() != null) {
        return (long) statement.among().ids().size();
      }
      return rows.countsGroups() && !taken.isEmpty()
          ? (Long) taken.get(0).get(outputs.size())
          : null;
    }

    private ObjectNode write(Record row) {
      ObjectNode json = Json.object();
      for (int i = 0; i < query.shown().size(); i++) {
        json.set(outputs.get(i).name(), outputs.get(i).write(value(row, i)));
      }
      return json;
    }
  }
}

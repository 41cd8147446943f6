package dev.docket.querying;

import dev.docket.json.Json;
import dev.docket.querying.Keyset.Reach;
import dev.docket.state.Folding;
import dev.docket.tables.Storage;
import dev.docket.tables.StoredText;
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
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Fetches one page of an answer. */
final class Pager {
  /** A page ends early, with a cursor, once its rows hold about this much. */
  private static final long MAX_PAGE_BYTES = 8 << 20;

  private static final int VALUE_BYTES = 96;
  private static final int FETCH_ROWS = 128;

  /** How many rows H2 sorts in a small heap, before it moves them to a file. */
  private static final int SORTED_ROWS = 10_000;

  private final DSLContext sql;
  private final RowSource source;
  private final CheckedQuery query;
  private final Comparisons comparisons;
  private final List<Output> outputs;
  private final Lowered rows;

  /** A page's rows, the cursor for the next, and about how much of the heap they take. */
  record Fetched(List<ObjectNode> rows, @Nullable String next, long bytes) {}

  Pager(DSLContext sql, RowSource source, CheckedQuery query) {
    this.sql = sql;
    this.source = source;
    this.query = query;
    comparisons = new Comparisons(sql.family(), query.tenant());
    outputs =
        Stream.concat(query.shown().stream(), query.keys().stream().map(SortKey::output)).toList();
    rows = Lowered.of(query, source, comparisons, outputs);
  }

  /**
   * Tries the index's order first. If the page reaches a text that the indexed prefix does not hold
   * whole, it sorts by the full texts instead.
   */
  Fetched fetch() {
    if (query.indexed() && (query.after() == null || fitsHeads(query.after()))) {
      Filling page = fill(Reach.HEAD);
      if (page.fitsHeads) {
        return page.finish();
      }
    }
    if (sql.family() == SQLDialect.H2) {
      LongTexts.requireComparable(
          sql,
          source,
          query,
          query.grouped().isEmpty()
              ? query.keys().stream().map(SortKey::output).toList()
              : query.grouped());
    }
    return fill(Reach.WHOLE).finish();
  }

  private Filling fill(Reach reach) {
    var keyset = new Keyset(query, rows, comparisons, reach);
    List<SortField<Object>> order = new ArrayList<>();
    rows.indexPrefix().forEach(column -> order.add(column.asc()));
    order.addAll(keyset.order());
    var page = new Filling();
    long width = Math.max(1, LongTexts.width(outputs));
    for (Condition stretch : keyset.stretches()) {
      int limit = query.limit() + 1 - page.written.size();
      Condition wanted = stretch;
      if (mayHoldTooMuch(width, reach)) {
        Output id = query.keys().get(query.keys().size() - 1).output();
        List<Object> ids =
            LongTexts.firstIds(
                sql,
                rows,
                id,
                outputs,
                stretch,
                order,
                limit,
                (MAX_PAGE_BYTES - page.bytes + 1) / 2);
        if (ids.isEmpty()) {
          continue;
        }
        wanted = stretch.and(rows.cell(id).value().in(ids));
        limit = ids.size();
      }
      try (Cursor<Record> found =
          sql.select(outputs.stream().map(output -> rows.cell(output).value()).toList())
              .from(rows.from())
              .where(rows.where(), wanted)
              .orderBy(order)
              .limit(limit)
              .fetchSize((int) Math.max(1, Math.min(FETCH_ROWS, MAX_PAGE_BYTES / width)))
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

  /** H2 holds every row that it has to sort, and else all of the page. */
  private boolean mayHoldTooMuch(long width, Reach reach) {
    long held = reach == Reach.HEAD ? query.limit() + 1 : SORTED_ROWS;
    return sql.family() == SQLDialect.H2
        && query.grouped().isEmpty()
        && width * held > MAX_PAGE_BYTES;
  }

  private boolean fitsHeads(List<Optional<Object>> keys) {
    for (int i = 0; i < keys.size(); i++) {
      if (!query.keys().get(i).breaksTies()
          && keys.get(i).orElse(null) instanceof String text
          && StoredText.fillsHead(Folding.fold(text))) {
        return false;
      }
    }
    return true;
  }

  /** A page as its rows arrive. */
  private final class Filling {
    final List<ObjectNode> written = new ArrayList<>();
    List<Optional<Object>> lastKeys = List.of();
    long bytes;
    boolean fitsHeads = true;
    boolean hasMore;

    boolean isFull() {
      return written.size() == query.limit() || bytes >= MAX_PAGE_BYTES;
    }

    void add(Record row) {
      ObjectNode json = Json.object();
      List<Optional<Object>> keys = new ArrayList<>();
      for (int i = 0; i < outputs.size(); i++) {
        Output output = outputs.get(i);
        Object value =
            Storage.decode(rows.cell(output).attribute().type(), row.get(i), sql.family());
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
      fitsHeads = fitsHeads && query.indexed() && fitsHeads(keys);
    }

    Fetched finish() {
      String next = hasMore ? query.cursors().write(lastKeys) : null;
      return new Fetched(written, next, bytes + (next == null ? 0 : next.length()));
    }
  }
}

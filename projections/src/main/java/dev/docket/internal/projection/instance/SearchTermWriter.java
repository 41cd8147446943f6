package dev.docket.internal.projection.instance;

import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.SearchTerms;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.internal.projection.table.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an entity's {@link SearchTerms} in step with its rows. It writes only the terms that
 * changed.
 */
final class SearchTermWriter {
  private static final int POSTING_BYTES = 128;

  private static final Comparator<Posting> INDEX_ORDER =
      Comparator.comparing(Posting::field).thenComparing(Posting::term);

  private final DSLContext sql;
  private final List<TableColumn> columns;
  private final BulkWrite<Posting> insert;
  private final BulkWrite<Posting> delete;

  private record Posting(String tenant, String field, String term, String id) {}

  SearchTermWriter(DSLContext sql, ReadModelVersion version, EntityTable table) {
    this.sql = sql;
    columns = table.searchedColumns();
    String name = version.name(SearchTerms.suffix(table));
    List<ColumnBinding<Posting>> key =
        List.of(
            text("tenant", Posting::tenant),
            text("field", Posting::field),
            text("term", Posting::term),
            text("id", Posting::id));
    insert = BulkWrite.insert(name, key);
    delete = BulkWrite.delete(name, key);
  }

  /** About how much of the heap {@link #write} takes for a row. */
  long heapBytes(PendingRow row) {
    long terms = 0;
    for (TableColumn column : columns) {
      if (row.stored() == null || column.differs(row.stored(), row.row())) {
        terms +=
            SearchTerms.estimate(before(column, row))
                + SearchTerms.estimate(column.valueOf(row.tenant(), row.row()));
      }
    }
    return terms * POSTING_BYTES;
  }

  void write(Collection<PendingRow> rows) {
    List<Posting> removed = new ArrayList<>();
    List<Posting> added = new ArrayList<>();
    for (TableColumn column : columns) {
      for (PendingRow row : rows) {
        Object before = before(column, row);
        Object after = column.valueOf(row.tenant(), row.row());
        if (!Objects.equals(before, after)) {
          Set<String> had = SearchTerms.of(before);
          Set<String> has = SearchTerms.of(after);
          Function<String, Posting> posting =
              term -> new Posting(row.tenant(), column.name(), term, row.row().id());
          had.stream().filter(term -> !has.contains(term)).map(posting).forEach(removed::add);
          has.stream().filter(term -> !had.contains(term)).map(posting).forEach(added::add);
        }
      }
    }
    added.sort(INDEX_ORDER); // Neighbours then find their pages in the processor's cache.
    delete.write(sql, removed);
    insert.write(sql, added);
  }

  private static @Nullable Object before(TableColumn column, PendingRow row) {
    return row.stored() == null ? null : column.valueOf(row.tenant(), row.stored());
  }

  private ColumnBinding<Posting> text(String column, Function<Posting, String> value) {
    return new ColumnBinding<>(
        column, SqlType.TEXT, posting -> StoredText.encode(value.apply(posting), sql.family()));
  }
}

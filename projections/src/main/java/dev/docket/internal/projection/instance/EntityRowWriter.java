package dev.docket.internal.projection.instance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.search.SearchIndexWriter;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.PipelinedWrites;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.internal.projection.table.TableColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/** Writes pending rows to one entity's table. An update sets only the columns that changed. */
final class EntityRowWriter {
  /** A row this long fills one of H2's pages. */
  private static final long LONG_ROW_CHARACTERS = 8 << 10;

  /**
   * PostgreSQL refuses a row of more than 8,160 bytes. It moves long values out of the row, so no
   * column takes more than 32.
   */
  private static final int MAX_COLUMNS_THAT_FIT = 240;

  private static final List<String> KEY = List.of(EntityTable.TENANT, EntityTable.ID.column());

  private final DSLContext sql;
  private final SQLDialect dialect;
  private final List<TableColumn> columns;
  private final String name;
  private final BulkWrite<PendingRow> insert;
  private final SearchIndexWriter terms;

  /** The fields whose values have no small bound. */
  private final List<Field> unbounded;

  /** By the columns that they set. */
  private final Cache<BitSet, BulkWrite<PendingRow>> updates =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();

  EntityRowWriter(DSLContext sql, ReadModelVersion version, EntityTable table) {
    this.sql = sql;
    dialect = sql.family();
    columns = table.columns();
    name = version.name(table.suffix());
    insert = BulkWrite.insert(name, bindings(columns.stream()));
    terms = new SearchIndexWriter(sql, version, table);
    unbounded = table.entity().slots().stream().filter(field -> !isBounded(field.type())).toList();
  }

  private static boolean isBounded(FieldType type) {
    return type instanceof FieldType.Whole
        || type instanceof FieldType.Decimal
        || type instanceof FieldType.Plain
        || type instanceof FieldType.Choice;
  }

  /**
   * Whether the database cannot refuse the row, so that its request may be answered before it is
   * written. That holds for a change of numbers, times, flags and choices in a row that has room.
   */
  boolean isSureToBeAccepted(PendingRow row) {
    Row stored = row.stored();
    if (stored == null || columns.size() > MAX_COLUMNS_THAT_FIT) {
      return false;
    }
    for (Field field : unbounded) {
      if (!Objects.equals(stored.get(field), row.row().get(field))) {
        return false;
      }
    }
    return true;
  }

  /** About how much of the heap a row takes until it is written. */
  long heapBytes(PendingRow row) {
    return row.row().heapBytes() + terms.heapBytes(row.tenant(), row.stored(), row.row());
  }

  /** One statement for the new rows, and one for each set of columns that changed together. */
  void write(Collection<PendingRow> rows) {
    List<PendingRow> created = new ArrayList<>();
    Map<BitSet, List<PendingRow>> changed = new LinkedHashMap<>();
    for (PendingRow row : rows) {
      Row stored = row.stored();
      if (stored == null) {
        created.add(row);
      } else if (dialect == SQLDialect.H2 && outgrowsItsPage(stored, row.row())) {
        PipelinedWrites.write(
            sql,
            "delete from " + name + " where tenant = ? and id = ?",
            StoredText.encode(row.tenant(), dialect),
            StoredText.encode(stored.id(), dialect));
        created.add(row);
      } else {
        changed.computeIfAbsent(differences(stored, row.row()), key -> new ArrayList<>()).add(row);
      }
    }
    changed.remove(new BitSet()); // Such as a total that went up and down again.
    insert.write(sql, created);
    changed.forEach((set, alike) -> updates.get(set, this::update).write(sql, alike));
    rows.forEach(row -> terms.note(row.tenant(), row.stored(), row.row()));
    terms.flush();
  }

  /**
   * H2 splits a page only when it inserts into it, and reads and writes each page whole. So a long
   * row is inserted afresh each time that it passes a power of two.
   */
  private static boolean outgrowsItsPage(Row before, Row after) {
    long characters = EntityRowReader.characters(after);
    return characters >= LONG_ROW_CHARACTERS
        && Long.highestOneBit(characters) > EntityRowReader.characters(before);
  }

  private BitSet differences(Row before, Row after) {
    var differences = new BitSet();
    for (int i = 0; i < columns.size(); i++) {
      differences.set(i, columns.get(i).differs(before, after));
    }
    return differences;
  }

  private BulkWrite<PendingRow> update(BitSet changed) {
    return BulkWrite.update(
        name,
        bindings(changed.stream().mapToObj(columns::get)),
        bindings(columns.stream().filter(column -> KEY.contains(column.name()))));
  }

  private List<BulkWrite.ColumnBinding<PendingRow>> bindings(Stream<TableColumn> written) {
    return written
        .map(column -> column.<PendingRow>binding(PendingRow::tenant, PendingRow::row, dialect))
        .toList();
  }
}

package dev.docket.internal.projection.history;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.EntityRowReader;
import dev.docket.internal.projection.instance.RowKey;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.sql.PipelinedWrites;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.internal.projection.table.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jooq.DSLContext;

/** Reads and writes one entity's history table. */
final class HistoryTable {
  /** The {@code till} of a row that is still valid. */
  static final long OPEN = Long.MAX_VALUE;

  private final DSLContext sql;
  private final List<TableColumn> columns;
  private final String name;
  private final EntityRowReader rows;
  private final List<String> placeIndexes;
  private final BulkWrite<HistoryRow> insert;

  /**
   * A row that was valid at the positions from {@code since} up to, but not including, {@code
   * till}.
   *
   * @param latest no other row of the instance follows
   */
  record HistoryRow(String tenant, Row row, long since, long till, boolean latest) {}

  /**
   * The position at which an instance's open row in the table stops being valid.
   *
   * @param kept false if the row is to be deleted instead
   */
  record Closing(RowKey key, long till, boolean latest, boolean kept) {}

  private record Validity(long since, long till, boolean latest) {
    static Validity of(ResultSet row) throws SQLException {
      return new Validity(row.getLong(1), row.getLong(2), row.getBoolean(3));
    }
  }

  HistoryTable(DSLContext sql, ReadModelVersion version, EntityTable table) {
    this.sql = sql;
    columns = table.columns();
    name = version.name(table.suffix());
    rows = new EntityRowReader(sql, version, table, OPEN);
    placeIndexes = table.createPlaceIndexes(version, "till, ", sql.family());
    List<ColumnBinding<HistoryRow>> bindings = new ArrayList<>();
    bindings.add(new ColumnBinding<>("since", SqlType.INTEGER, HistoryRow::since));
    bindings.add(new ColumnBinding<>("till", SqlType.INTEGER, HistoryRow::till));
    bindings.add(new ColumnBinding<>("latest", SqlType.BOOLEAN, HistoryRow::latest));
    columns.forEach(
        column -> bindings.add(column.binding(HistoryRow::tenant, HistoryRow::row, sql.family())));
    insert = BulkWrite.insert(name, bindings);
  }

  /**
   * The primary key has every column that says whether a row is valid, so other rows are skipped
   * without being read.
   */
  void create() {
    sql.execute(
        "create table %s (%s, since bigint, till bigint, latest boolean, primary key (tenant, id, till, since, latest))"
            .formatted(
                name,
                columns.stream()
                    .map(column -> column.declaration(sql.family()))
                    .collect(joining(", "))));

    placeIndexes.forEach(sql::execute);
  }

  EntityRowReader rows() {
    return rows;
  }

  Optional<Row> findOpen(RowKey key) {
    return rows.find(key.tenant(), key.id(), " and till = " + OPEN);
  }

  /**
   * Rewrites an instance's rows that began in a range, which one of its events ends unless it is
   * open.
   */
  void rewrite(RowKey key, long from, long till, UnaryOperator<Row> change) {
    String tenant = StoredText.encode(key.tenant(), sql.family());
    String id = StoredText.encode(key.id(), sql.family());
    String within =
        "select since, till, latest from "
            + name
            + " where tenant = ? and id = ? and till > ? and till <= ? and since >= ? and since < ?";
    List<Validity> found =
        JdbcStatements.query(
            sql, within, Validity::of, tenant, id, from, Math.min(till, OPEN - 1), from, till);
    // A row stays open past the range in a table that has not had the event that ends it.
    found.addAll(
        JdbcStatements.query(sql, within, Validity::of, tenant, id, OPEN - 1, OPEN, from, till));
    String one = " and till = ? and since = ?";
    for (Validity valid : found) {
      Row row = rows.find(key.tenant(), key.id(), one, valid.till(), valid.since()).orElseThrow();
      Row changed = change.apply(row);
      if (!changed.equals(row)) {
        PipelinedWrites.write(
            sql,
            "delete from " + name + " where tenant = ? and id = ?" + one,
            tenant,
            id,
            valid.till(),
            valid.since());
        insert(
            List.of(
                new HistoryRow(
                    key.tenant(), changed, valid.since(), valid.till(), valid.latest())));
      }
    }
  }

  void close(Collection<Closing> closings) {
    String open = " where tenant = ? and id = ? and till = " + OPEN;
    JdbcStatements.batch(
        sql,
        "delete from " + name + open,
        closings.stream().filter(closing -> !closing.kept()).toList(),
        (delete, closing) -> bindKey(delete, 1, closing.key()));
    JdbcStatements.batch(
        sql,
        "update " + name + " set till = ?, latest = ?" + open,
        closings.stream().filter(Closing::kept).toList(),
        (update, closing) -> {
          update.setLong(1, closing.till());
          update.setBoolean(2, closing.latest());
          bindKey(update, 3, closing.key());
        });
  }

  void insert(Collection<HistoryRow> added) {
    insert.write(sql, added);
  }

  private void bindKey(PreparedStatement statement, int first, RowKey key) throws SQLException {
    statement.setString(first, StoredText.encode(key.tenant(), sql.family()));
    statement.setString(first + 1, StoredText.encode(key.id(), sql.family()));
  }
}

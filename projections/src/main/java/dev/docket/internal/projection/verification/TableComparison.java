package dev.docket.internal.projection.verification;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * Compares a live table with its copy rebuilt from the log, by scanning both in primary key order.
 */
record TableComparison(
    DSLContext sql, String suffix, ReadModelVersion inForce, ReadModelVersion fromLog) {
  private static final int FETCH_SIZE = 200;

  /** A longer text is compared by its start and its digest, so that a scan holds little. */
  private static final int WHOLE_TEXT = 200;

  /**
   * A row that differs between the two tables.
   *
   * @param key the row's primary key by column; empty if the whole table differs
   */
  record RowDifference(String suffix, Map<String, Object> key, String description) {
    /** Reads this row from the given version of the read model. A missing row is an empty map. */
    Map<String, @Nullable Object> in(DSLContext sql, ReadModelVersion version) {
      return find(sql, version.name(suffix), key);
    }

    String describeKey() {
      return key.entrySet().stream()
          .map(part -> part.getKey() + " " + show(part.getValue()))
          .collect(joining(", "));
    }

    private static String show(Object value) {
      return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Json.text(value);
    }
  }

  private record Column(String name, String type) {
    boolean isText() {
      return type.equalsIgnoreCase("character varying") || type.equals("text");
    }
  }

  Optional<RowDifference> firstDifference(ReadModel<?> model) {
    List<Column> columns = columns(fromLog);
    if (!columns.equals(columns(inForce))) {
      return Optional.of(new RowDifference(suffix, Map.of(), "is missing, or has other columns"));
    }
    Optional<Long> checksum = model.checksum(sql, fromLog, suffix);
    if (checksum.isPresent()) {
      return checksum.equals(model.checksum(sql, inForce, suffix))
          ? Optional.empty()
          : Optional.of(new RowDifference(suffix, Map.of(), "differs from the log"));
    }
    return sql.connectionResult(
        connection -> {
          List<String> key = primaryKey(connection, columns);
          try (PreparedStatement found = scan(connection, inForce, columns, key);
              PreparedStatement expected = scan(connection, fromLog, columns, key)) {
            return walk(found.executeQuery(), expected.executeQuery(), key);
          }
        });
  }

  private Optional<RowDifference> walk(ResultSet found, ResultSet expected, List<String> key)
      throws SQLException {
    int columns = found.getMetaData().getColumnCount();
    while (true) {
      boolean isFound = found.next();
      boolean isExpected = expected.next();
      if (!isFound && !isExpected) {
        return Optional.empty();
      }
      boolean same = isFound && isExpected;
      for (int i = 1; same && i <= columns; i++) {
        same = Objects.deepEquals(found.getObject(i), expected.getObject(i));
      }
      if (!same) {
        return Optional.of(
            describe(isFound ? row(found) : Map.of(), isExpected ? row(expected) : Map.of(), key));
      }
    }
  }

  /** The database is asked which side lacks a row, since only it knows the order of keys. */
  private RowDifference describe(
      Map<String, @Nullable Object> actualRow,
      Map<String, @Nullable Object> expectedRow,
      List<String> key) {
    if (!expectedRow.isEmpty()
        && find(sql, inForce.name(suffix), only(expectedRow, key)).isEmpty()) {
      return new RowDifference(suffix, only(expectedRow, key), "is missing");
    }
    if (expectedRow.isEmpty()
        || !differing(only(actualRow, key), only(expectedRow, key)).isEmpty()) {
      return new RowDifference(suffix, only(actualRow, key), "is not in the log");
    }
    return new RowDifference(
        suffix,
        only(expectedRow, key),
        "differs from the log in " + String.join(", ", differing(actualRow, expectedRow)));
  }

  static boolean same(Map<String, @Nullable Object> one, Map<String, @Nullable Object> other) {
    return one.size() == other.size() && differing(one, other).isEmpty();
  }

  /** Lists the columns in which two rows differ. */
  private static List<String> differing(
      Map<String, ? extends @Nullable Object> one, Map<String, ? extends @Nullable Object> other) {
    return one.keySet().stream()
        .filter(column -> !Objects.deepEquals(one.get(column), other.get(column)))
        .toList();
  }

  private static Map<String, Object> only(Map<String, @Nullable Object> row, List<String> key) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (String column : key) {
      Object value = row.get(column);
      if (value != null) {
        values.put(column, value);
      }
    }
    return values;
  }

  private List<Column> columns(ReadModelVersion version) {
    return JdbcStatements.query(
        sql,
        "select column_name, data_type from information_schema.columns"
            + " where table_schema = current_schema and table_name = ? order by ordinal_position",
        row -> new Column(row.getString(1), row.getString(2)),
        version.name(suffix));
  }

  private List<String> primaryKey(Connection connection, List<Column> columns) throws SQLException {
    Map<Integer, String> key = new TreeMap<>();
    try (ResultSet parts =
        connection
            .getMetaData()
            .getPrimaryKeys(null, connection.getSchema(), fromLog.name(suffix))) {
      while (parts.next()) {
        key.put(parts.getInt("KEY_SEQ"), parts.getString("COLUMN_NAME"));
      }
    }
    return key.isEmpty()
        ? columns.stream().map(Column::name).toList()
        : new ArrayList<>(key.values());
  }

  private PreparedStatement scan(
      Connection connection, ReadModelVersion version, List<Column> columns, List<String> key)
      throws SQLException {
    String values =
        columns.stream()
            .map(c -> c.isText() && !key.contains(c.name()) ? shortened(c.name()) : c.name())
            .collect(joining(", "));
    PreparedStatement scan =
        connection.prepareStatement(
            "select %s from %s order by %s"
                .formatted(values, version.name(suffix), String.join(", ", key)));
    scan.setFetchSize(FETCH_SIZE);
    return scan;
  }

  private String shortened(String column) {
    String digest =
        sql.family() == SQLDialect.H2
            ? "rawtohex(hash('SHA-256', %1$s))"
            : "encode(sha256(convert_to(%1$s, 'UTF8')), 'hex')";
    return ("case when length(%1$s) > %2$s then left(%1$s, %2$s) || "
            + digest
            + " else %1$s end as %1$s")
        .formatted(column, WHOLE_TEXT);
  }

  private static Map<String, @Nullable Object> find(
      DSLContext sql, String table, Map<String, Object> key) {
    String where = key.keySet().stream().map(column -> column + " = ?").collect(joining(" and "));
    String statement = "select * from " + table + " where " + where + " limit 1";
    return JdbcStatements.first(sql, statement, TableComparison::row, key.values().toArray())
        .orElse(Map.of());
  }

  private static Map<String, @Nullable Object> row(ResultSet result) throws SQLException {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    var columns = result.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      row.put(columns.getColumnLabel(i), result.getObject(i));
    }
    return row;
  }
}

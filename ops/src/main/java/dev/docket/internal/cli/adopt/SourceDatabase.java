package dev.docket.internal.cli.adopt;

import dev.docket.internal.cli.io.CommandFailure;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** One snapshot of the source, in a transaction that is never committed. */
final class SourceDatabase implements AutoCloseable {
  private static final int FETCH_ROWS = 250;

  private final Connection connection;
  private final Dialect dialect;

  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  SourceDatabase(SourceUrl url) throws SQLException {
    dialect = url.dialect();
    connection = url.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      for (String sql : dialect.setup()) {
        statement.execute(sql);
      }
    }
  }

  Dialect dialect() {
    return dialect;
  }

  DatabaseMetaData metadata() throws SQLException {
    return connection.getMetaData();
  }

  String name() throws SQLException {
    return connection.getCatalog();
  }

  String currentSchema() throws SQLException {
    return String.valueOf(connection.getSchema());
  }

  /** Runs one of the dialect's queries. */
  <T> List<T> list(String sql, String schema, RowMapper<T> mapper) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, schema);
      return list(statement.executeQuery(), mapper);
    }
  }

  /** Reads the rows and closes them. */
  static <T> List<T> list(ResultSet rows, RowMapper<T> mapper) throws SQLException {
    try (rows) {
      List<T> all = new ArrayList<>();
      while (rows.next()) {
        all.add(mapper.map(rows));
      }
      return all;
    }
  }

  /** Streams a query of the table, until the reader returns false. */
  void scan(Table table, String sql, RowMapper<Boolean> reader) {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      statement.setEscapeProcessing(false);
      ResultSet rows = statement.executeQuery(sql);
      boolean wanted = true;
      while (wanted && rows.next()) {
        wanted = reader.map(rows);
      }
    } catch (SQLException failure) {
      throw new CommandFailure(
          "%s cannot be read: %s%nTo leave it out, say --ignore '%s'."
              .formatted(table.name(), failure.getMessage(), table.name()));
    }
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}

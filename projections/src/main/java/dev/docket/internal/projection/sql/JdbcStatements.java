package dev.docket.internal.projection.sql;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;

/** Plain JDBC for projectors' hot paths, where the SQL is fixed and only the values change. */
public final class JdbcStatements {
  private static final String WARNING = "01000";
  private static final String COMPLETION_UNKNOWN = "40003";

  private JdbcStatements() {}

  /** Sets one item's parameters. */
  public interface Binder<T> {
    void bind(PreparedStatement statement, T item) throws SQLException;
  }

  /** Runs a statement once for each item, in one round trip. */
  public static <T> void batch(
      DSLContext sql, String statement, Collection<T> items, Binder<T> binder) {
    if (items.isEmpty()) {
      return;
    }
    sql.connection(
        connection -> {
          try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (T item : items) {
              binder.bind(prepared, item);
              prepared.addBatch();
            }
            prepared.executeBatch();
          }
        });
  }

  /**
   * Throws if PostgreSQL warned while it ran a commit. Only a warning tells that the wait for a
   * synchronous replica was cancelled, and the commit's outcome is then as good as unknown.
   */
  public static void requireConfirmed(Statement commit) throws SQLException {
    for (SQLWarning each = commit.getWarnings(); each != null; each = each.getNextWarning()) {
      if (WARNING.equals(each.getSQLState())) {
        throw new SQLException(each.getMessage(), COMPLETION_UNKNOWN);
      }
    }
  }

  /** Reads one row of a result. */
  public interface RowMapper<T> {
    T read(ResultSet row) throws SQLException;
  }

  public static <T> List<T> query(
      DSLContext sql, String statement, RowMapper<T> reader, Object... parameters) {
    return sql.connectionResult(
        connection -> {
          try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (int i = 0; i < parameters.length; i++) {
              prepared.setObject(i + 1, parameters[i]);
            }
            List<T> rows = new ArrayList<>();
            try (ResultSet result = prepared.executeQuery()) {
              while (result.next()) {
                rows.add(reader.read(result));
              }
            }
            return rows;
          }
        });
  }

  /** The first row of a query's result, if it has any. */
  public static <T> Optional<T> first(
      DSLContext sql, String statement, RowMapper<T> mapper, Object... parameters) {
    return query(sql, statement, mapper, parameters).stream().findFirst();
  }
}

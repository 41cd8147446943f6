package dev.docket.internal.store;

import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.sql.JdbcStatements.RowMapper;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * Reads one of the log's tables in pages that are limited by size, since any row may be large.
 *
 * @param size an expression for a row's size that does not read its contents
 */
record PagedTable<T>(String table, String columns, String size, RowMapper<T> mapper) {
  private static final int PAGE_BYTES = 4 << 20;

  /**
   * @param full whether it reached its size, so that more rows may follow
   */
  record Page<T>(List<T> rows, boolean full) {}

  Page<T> select(DSLContext sql, String condition, String order, Object... parameters) {
    String select = "select " + columns + ", " + size + " from ";
    String rows = table + " where " + condition;
    if (sql.family() != SQLDialect.H2) {
      // PostgreSQL's driver can limit a fetch only by rows, so the server limits it by size.
      rows =
          "(select *, sum(%1$s) over (order by %2$s rows unbounded preceding) as reach from %3$s) t where reach - %1$s < %4$s"
              .formatted(size, order, rows, PAGE_BYTES);
    }
    return query(sql, select + rows + " order by " + order, this::readPage, parameters);
  }

  /**
   * The first position in {@code (after, upTo]} at which the rows' sizes add up to the given bytes,
   * or else {@code upTo}.
   */
  long positionReaching(DSLContext sql, long after, long upTo, long bytes) {
    return query(
        sql,
        "select position, %s from %s where position > ? and position <= ? order by position"
            .formatted(size, table),
        rows -> {
          long sum = 0;
          while (rows.next()) {
            sum += rows.getLong(2);
            if (sum >= bytes) {
              return rows.getLong(1);
            }
          }
          return upTo;
        },
        after,
        upTo);
  }

  /** The highest position, or 0. */
  long lastPosition(DSLContext sql) {
    return JdbcStatements.query(sql, "select max(position) from " + table, row -> row.getLong(1))
        .get(0);
  }

  private Page<T> readPage(ResultSet rows) throws SQLException {
    int sizeColumn = rows.getMetaData().getColumnCount();
    List<T> page = new ArrayList<>();
    long bytes = 0;
    while (bytes < PAGE_BYTES && rows.next()) {
      page.add(mapper.read(rows));
      bytes += rows.getLong(sizeColumn);
    }
    return new Page<>(page, bytes >= PAGE_BYTES);
  }

  private static <R> R query(
      DSLContext sql, String statement, RowMapper<R> reader, Object... parameters) {
    return sql.connectionResult(
        connection -> {
          try (PreparedStatement select = connection.prepareStatement(statement)) {
            for (int i = 0; i < parameters.length; i++) {
              select.setObject(i + 1, parameters[i]);
            }
            EmbeddedH2.Queries<R> query =
                () -> {
                  try (ResultSet rows = select.executeQuery()) {
                    return reader.read(rows);
                  }
                };
            return sql.family() == SQLDialect.H2
                ? EmbeddedH2.INSTANCE.lazily(select.getConnection(), query)
                : query.run();
          }
        });
  }
}

package dev.docket.internal.projection.engine;

import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * How far an asynchronous read model has read the log. It is committed in the same transaction as
 * the rows that it describes.
 *
 * @param position always the end of a unit of work
 */
record ProjectorPosition(ReadModelVersion version, String shape, int tableCount, long position) {
  private static final String SELECT =
      "select edition, shape, table_count, position from docket_trailing_model where name = ?";

  static Optional<ProjectorPosition> read(DSLContext sql, String model) {
    return select(sql, SELECT, model);
  }

  /**
   * Reads the position and locks its row until the transaction ends, so that nodes catch up one at
   * a time.
   */
  static ProjectorPosition lock(DSLContext sql, String model) {
    return select(sql, SELECT + " for update", model)
        .orElseGet(
            () -> {
              sql.execute(
                  "insert into docket_trailing_model (name, edition, shape, table_count, position) values (?, 0, '', 0, 0)"
                      + (sql.family() == SQLDialect.H2 ? "" : " on conflict do nothing"),
                  model);
              return select(sql, SELECT + " for update", model).orElseThrow();
            });
  }

  ProjectorPosition advancedTo(long later) {
    return new ProjectorPosition(version, shape, tableCount, later);
  }

  void save(DSLContext sql) {
    sql.execute(
        "update docket_trailing_model set edition = ?, shape = ?, table_count = ?, position = ? where name = ?",
        version.number(),
        shape,
        tableCount,
        position,
        version.family());
  }

  private static Optional<ProjectorPosition> select(
      DSLContext sql, String statement, String model) {
    return JdbcStatements.first(
        sql,
        statement,
        row ->
            new ProjectorPosition(
                new ReadModelVersion(model, row.getLong(1)),
                row.getString(2),
                row.getInt(3),
                row.getLong(4)),
        model);
  }
}

package dev.docket.readmodel;

import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * How far an asynchronous read model has read the log. It is committed in the same transaction as
 * the rows that it describes.
 *
 * @param position always the end of a unit of work
 */
record Bookmark(Edition edition, String shape, int tables, long position) {
  private static final String SELECT =
      "select edition, shape, table_count, position from docket_trailing_model where name = ?";

  static Optional<Bookmark> read(DSLContext sql, String model) {
    return select(sql, SELECT, model);
  }

  /**
   * Reads the position and locks its row until the transaction ends, so that nodes catch up one at
   * a time.
   */
  static Bookmark lock(DSLContext sql, String model) {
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

  Bookmark at(long later) {
    return new Bookmark(edition, shape, tables, later);
  }

  void save(DSLContext sql) {
    sql.execute(
        "update docket_trailing_model set edition = ?, shape = ?, table_count = ?, position = ? where name = ?",
        edition.number(),
        shape,
        tables,
        position,
        edition.family());
  }

  private static Optional<Bookmark> select(DSLContext sql, String statement, String model) {
    return Statements.query(
            sql,
            statement,
            row ->
                new Bookmark(
                    new Edition(model, row.getLong(1)),
                    row.getString(2),
                    row.getInt(3),
                    row.getLong(4)),
            model)
        .stream()
        .findFirst();
  }
}

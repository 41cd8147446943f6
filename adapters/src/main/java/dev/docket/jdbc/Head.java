package dev.docket.jdbc;

import dev.docket.format.Format;
import dev.docket.log.Chain;
import dev.docket.log.LogEntry;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Bulk.Kind;
import dev.docket.readmodel.Bulk.Value;
import dev.docket.readmodel.Statements;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;

/**
 * The one row that says where the log ends. Writers lock it, which is what puts all nodes' batches
 * in one order.
 *
 * @param epoch of the {@link Catalog} in force
 */
@SuppressWarnings("ArrayRecordComponent") // Heads are compared by position.
record Head(long position, byte[] link, long timeMicros, long epoch) {
  private static final String SELECT =
      "select position, link, time_us, epoch from docket_head where id = 1";

  private static final Bulk<Head> UPDATE =
      Bulk.update(
          "docket_head",
          List.of(
              new Value<>("position", Kind.INTEGER, Head::position),
              new Value<>("link", Kind.BYTES, Head::link),
              new Value<>("time_us", Kind.INTEGER, Head::timeMicros),
              new Value<>("epoch", Kind.INTEGER, Head::epoch)),
          List.of(new Value<>("id", Kind.INTEGER, head -> 1L)));

  static Head read(DSLContext sql) {
    return Statements.query(sql, SELECT, Head::of).get(0);
  }

  static Optional<Head> find(DSLContext sql) {
    return Statements.query(sql, SELECT, Head::of).stream().findFirst();
  }

  static Head lock(DSLContext sql) {
    return Statements.query(sql, SELECT + " for update", Head::of).get(0);
  }

  static boolean hasTable(DSLContext sql) {
    return !Statements.query(
            sql,
            "select 1 from information_schema.tables where table_schema = current_schema and table_name = 'docket_head'",
            row -> true)
        .isEmpty();
  }

  /**
   * Waits for any batch that is under way. A log that is being verified as it is may have no head,
   * and then has no writer.
   */
  static void awaitBatch(DSLContext sql) {
    if (hasTable(sql)) {
      Statements.query(sql, SELECT + " for update", Head::of);
    }
  }

  /** Writes the row from the log's last entry, if it is missing. */
  static void restore(DSLContext sql) {
    if (find(sql).isEmpty()) {
      Head last =
          Statements.query(
                  sql,
                  "select position, link, time_us, 0 from docket_event order by position desc limit 1",
                  Head::of)
              .stream()
              .findFirst()
              .orElse(new Head(0, Chain.origin(), 0, 0));
      sql.execute(
          "insert into docket_head (id, format, position, link, time_us, epoch) values (1, ?, ?, ?, ?, 0)",
          Format.VERSION,
          last.position,
          last.link,
          last.timeMicros);
    }
  }

  Head after(LogEntry entry) {
    return new Head(entry.position(), entry.link(), entry.timeMicros(), epoch);
  }

  Head inEpoch(long next) {
    return new Head(position, link, timeMicros, next);
  }

  void write(DSLContext sql) {
    UPDATE.write(sql, List.of(this));
  }

  private static Head of(ResultSet row) throws SQLException {
    return new Head(row.getLong(1), row.getBytes(2), row.getLong(3), row.getLong(4));
  }
}

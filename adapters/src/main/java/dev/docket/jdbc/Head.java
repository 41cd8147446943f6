package dev.docket.jdbc;

import dev.docket.format.Format;
import dev.docket.log.Chain;
import dev.docket.log.LogEntry;
import dev.docket.log.LogMark;
import dev.docket.readmodel.Catalog;
import dev.docket.readmodel.RoundTrip;
import dev.docket.readmodel.Statements;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import org.jooq.DSLContext;

/**
 * The one row that says where the log ends. Writers lock it, which is what puts all nodes' batches
 * in one order.
 *
 * @param epoch of the {@link Catalog} in force
 * @param minWriter the lowest format version whose Docket may commit
 */
@SuppressWarnings("ArrayRecordComponent") // Heads are compared by position.
record Head(long position, byte[] link, long timeMicros, long epoch, int minWriter) {
  static final Head ORIGIN = new Head(0, Chain.origin(), 0, 0, Format.VERSION);

  private static final String SELECT =
      "select position, link, time_us, catalog_epoch, min_writer from docket_head where id = 1";

  /**
   * A compare-and-set that also takes the lock. Unless the row is as expected and lets this version
   * write, it sets the position to null, which violates a constraint and so fails the transaction.
   */
  private static final String REPLACE =
      "update docket_head set position = case when link = ? and catalog_epoch = ? and min_writer <= "
          + Format.VERSION
          + " then cast(? as bigint) end, link = ?, time_us = ?, catalog_epoch = ? where id = 1";

  static Head read(DSLContext sql) {
    return Statements.query(sql, SELECT, Head::of).get(0);
  }

  /**
   * Reads only the columns that every format has. The epoch and the minimum writer are returned as
   * 0.
   */
  static Optional<Head> find(DSLContext sql) {
    return Statements.query(
            sql, "select position, link, time_us, 0, 0 from docket_head where id = 1", Head::of)
        .stream()
        .findFirst();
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
   * Waits for any batch that is under way. A damaged log that is being verified may have no head
   * table, and then has no writer.
   */
  static void awaitBatch(DSLContext sql) {
    if (hasTable(sql)) {
      Statements.query(sql, "select 1 from docket_head for update", row -> true);
    }
  }

  /** Writes the row from the log's last entry, if it is missing. */
  static void restore(DSLContext sql) {
    if (find(sql).isEmpty()) {
      Head last =
          Statements.query(
                  sql,
                  "select position, link, time_us, 0, 0 from docket_event order by position desc limit 1",
                  Head::of)
              .stream()
              .findFirst()
              .orElse(ORIGIN);
      sql.execute(
          "insert into docket_head (id, format, min_writer, position, link, time_us, catalog_epoch)"
              + " values (1, ?, ?, ?, ?, ?, 0)",
          Format.VERSION,
          Format.VERSION,
          last.position,
          last.link,
          last.timeMicros);
    }
  }

  Head after(LogEntry entry) {
    return new Head(entry.position(), entry.link(), entry.timeMicros(), epoch, minWriter);
  }

  Head inEpoch(long next) {
    return new Head(position, link, timeMicros, next, minWriter);
  }

  LogMark mark() {
    return LogMark.of(position, link);
  }

  /** Whether a newer Docket has forbidden this version to write. */
  boolean needsNewerWriter() {
    return minWriter > Format.VERSION;
  }

  boolean isSameAs(Head other) {
    return Arrays.equals(link, other.link) && epoch == other.epoch;
  }

  /**
   * Replaces the expected head with this one. The transaction fails if the row no longer holds the
   * expected head.
   */
  void replace(DSLContext sql, Head expected) {
    RoundTrip.write(sql, REPLACE, expected.link, expected.epoch, position, link, timeMicros, epoch);
  }

  /**
   * Commits a new epoch, if this is still the head. A commit whose answer was lost, and which has
   * not reached the lock yet, then fails its compare-and-set.
   */
  void retire(DSLContext sql) {
    if (lock(sql).isSameAs(this)) {
      inEpoch(Catalog.epochAfter(epoch)).replace(sql, this);
    }
    sql.connection(Connection::commit);
  }

  private static Head of(ResultSet row) throws SQLException {
    return new Head(row.getLong(1), row.getBytes(2), row.getLong(3), row.getLong(4), row.getInt(5));
  }
}

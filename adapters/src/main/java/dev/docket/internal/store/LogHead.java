package dev.docket.internal.store;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.sql.PipelinedWrites;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The one row that says where the log ends. Writers lock it, which is what puts all nodes' batches
 * in one order.
 *
 * @param epoch of the {@link ReadModelCatalog} in force
 * @param minWriter the lowest format version whose Docket may commit
 * @param trailsAfter the last position that the {@link WriteBehind} tables hold, or 0 if they are
 *     current
 */
@SuppressWarnings("ArrayRecordComponent") // Heads are compared by position.
record LogHead(
    long position, byte[] link, long timeMicros, long epoch, int minWriter, long trailsAfter) {
  static final LogHead ORIGIN =
      new LogHead(0, HashChain.origin(), 0, 0, LogFormat.OLDEST_WRITTEN, 0);

  private static final String SELECT =
      "select position, link, time_us, catalog_epoch, min_writer, trails_after from docket_head where id = 1";

  /**
   * A compare-and-set that also takes the lock. Unless the row is as expected and lets this version
   * write, it sets the position to null, which violates a constraint and so fails the transaction.
   */
  private static final String REPLACE = replaceIf("");

  /** A job on another node that holds the rebuild lock relies on the tables being current. */
  private static final String REPLACE_UNLESS_JOB =
      replaceIf(" and pg_try_advisory_xact_lock_shared(" + JobConnections.EXCLUSIVE_JOB_LOCK + ")");

  private static String replaceIf(String further) {
    return "update docket_head set position = case when link = ? and catalog_epoch = ? and trails_after = ? and min_writer <= "
        + LogFormat.VERSION
        + further
        + " then cast(? as bigint) end, link = ?, time_us = ?, catalog_epoch = ?, trails_after = ? where id = 1";
  }

  static LogHead read(DSLContext sql) {
    return JdbcStatements.query(sql, SELECT, LogHead::of).get(0);
  }

  /** Reads only the columns that every format has. The others are returned as 0. */
  static Optional<LogHead> find(DSLContext sql) {
    return JdbcStatements.query(
            sql,
            "select position, link, time_us, 0, 0, 0 from docket_head where id = 1",
            LogHead::of)
        .stream()
        .findFirst();
  }

  /** Its {@link #trailsAfter}, if there is a head of this format and it has one. */
  static Optional<Long> findTrail(DSLContext sql) {
    return columns(sql).contains("trails_after")
        ? JdbcStatements.first(
            sql,
            "select trails_after from docket_head where trails_after > 0",
            row -> row.getLong(1))
        : Optional.empty();
  }

  static LogHead lock(DSLContext sql) {
    return JdbcStatements.query(sql, SELECT + " for update", LogHead::of).get(0);
  }

  static boolean hasTable(DSLContext sql) {
    return !columns(sql).isEmpty();
  }

  /** The names of the table's columns, which differ between formats. */
  static List<String> columns(DSLContext sql) {
    return JdbcStatements.query(
        sql,
        "select column_name from information_schema.columns where table_schema = current_schema and table_name = 'docket_head'",
        row -> row.getString(1));
  }

  /**
   * Waits for any batch that is under way. A damaged log that is being verified may have no head
   * table, and then has no writer.
   */
  static void awaitBatch(DSLContext sql) {
    if (hasTable(sql)) {
      JdbcStatements.query(sql, "select 1 from docket_head for update", row -> true);
    }
  }

  /**
   * Writes the row from the log's last entry, if it is missing. Nothing then says how far the
   * instances' tables trailed, so they are left to be rebuilt.
   */
  static void restore(DSLContext sql) {
    if (find(sql).isEmpty()) {
      sql.execute("delete from docket_read_model where name = ?", InstanceReadModel.MODEL.name());
      var log = new JdbcLogReader(sql, JdbcLogReader.findCutover(sql));
      LogHead last = log.at(log.head()).map(ORIGIN::after).orElse(ORIGIN);
      sql.execute(
          "insert into docket_head (id, format, min_writer, position, link, time_us, catalog_epoch)"
              + " values (1, ?, ?, ?, ?, ?, 0)",
          LogFormat.OLDEST_WRITTEN,
          LogFormat.OLDEST_WRITTEN,
          last.position,
          last.link,
          last.timeMicros);
    }
  }

  /** Makes every writer check what it has cached, if there is a head. */
  static void beginEpoch(DSLContext sql) {
    if (find(sql).isPresent()) {
      sql.execute("update docket_head set catalog_epoch = ?", read(sql).inNextEpoch().epoch());
    }
  }

  LogHead after(LogEntry entry) {
    return new LogHead(
        entry.position(), entry.link(), entry.timeMicros(), epoch, minWriter, trailsAfter);
  }

  /** With the same link, and no earlier than another log's entry. */
  LogHead past(LogEntry foreign) {
    return new LogHead(
        Math.max(position, foreign.position()),
        link,
        Math.max(timeMicros, foreign.timeMicros()),
        epoch,
        minWriter,
        trailsAfter);
  }

  LogHead inEpoch(long next) {
    return new LogHead(position, link, timeMicros, next, minWriter, trailsAfter);
  }

  LogHead trailingAfter(long reached) {
    return new LogHead(position, link, timeMicros, epoch, minWriter, reached);
  }

  boolean trails() {
    return trailsAfter != 0;
  }

  LogHead inNextEpoch() {
    return inEpoch(ReadModelCatalog.epochAfter(epoch));
  }

  LogMark mark() {
    return LogMark.of(position, link);
  }

  /** Whether a newer Docket has shut this version out. */
  boolean needsNewerWriter() {
    return minWriter > LogFormat.VERSION;
  }

  boolean isSameAs(LogHead other) {
    return Arrays.equals(link, other.link)
        && epoch == other.epoch
        && trailsAfter == other.trailsAfter;
  }

  /**
   * Replaces the expected head with this one. The transaction fails if the row no longer holds the
   * expected head.
   */
  void replace(DSLContext sql, LogHead expected) {
    boolean writesBehind = trails() && position != expected.position;
    PipelinedWrites.write(
        sql,
        writesBehind && sql.family() != SQLDialect.H2 ? REPLACE_UNLESS_JOB : REPLACE,
        expected.link,
        expected.epoch,
        expected.trailsAfter,
        position,
        link,
        timeMicros,
        epoch,
        trailsAfter);
  }

  /**
   * Commits a new epoch, if this is still the head. A commit whose answer was lost, and which has
   * not reached the lock yet, then fails its compare-and-set.
   */
  void invalidate(DSLContext sql) {
    if (lock(sql).isSameAs(this)) {
      inNextEpoch().replace(sql, this);
    }
    sql.connection(Connection::commit);
  }

  private static LogHead of(ResultSet row) throws SQLException {
    return new LogHead(
        row.getLong(1),
        row.getBytes(2),
        row.getLong(3),
        row.getLong(4),
        row.getInt(5),
        row.getLong(6));
  }
}

package dev.docket.internal.store;

import dev.docket.error.StartupException;
import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.support.OutdatedNodeException;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;

/** The format version in a store's head row, and the lowest version that may write to it. */
final class StoreVersion {
  private StoreVersion() {}

  static void refuseNewer(DSLContext sql) {
    int format = inHead(sql);
    if (format > LogFormat.VERSION) {
      throw new StartupException(tooOldFor(format));
    }
  }

  /** Whether no Docket of this format has started on the store yet. */
  static boolean isOlder(DSLContext sql) {
    return LogHead.hasTable(sql) && !isCurrent(sql);
  }

  /** Why this Docket may not use a log whose head {@link LogHead#needsNewerWriter}. */
  static String tooOldFor(LogHead head) {
    return tooOldFor(head.minWriter());
  }

  private static String tooOldFor(int format) {
    return "This log is in format %s, and this Docket reads up to format %s. Upgrade Docket."
        .formatted(format, LogFormat.VERSION);
  }

  static StoreUnavailableException outdated(LogHead head) {
    return new StoreUnavailableException(
        "This node is outdated", new OutdatedNodeException(tooOldFor(head)));
  }

  /** The format that the head names, or the newest if the head is missing. */
  static int inHead(DSLContext sql) {
    return formatInHead(sql)
        .map(format -> Math.max(format, LogFormat.OLDEST_WRITTEN))
        .orElse(LogFormat.VERSION);
  }

  private static Optional<Integer> formatInHead(DSLContext sql) {
    return LogHead.hasTable(sql)
        ? JdbcStatements.first(sql, "select format from docket_head", row -> row.getInt(1))
        : Optional.empty();
  }

  /** Makes the head refuse every Docket that is older than a format. */
  static void raise(DSLContext sql, int format) {
    sql.execute(
        "update docket_head set format = ?, min_writer = greatest(min_writer, ?) where format < ?",
        format,
        format,
        format);
  }

  /**
   * Marks an older store as this format's, so that no older Docket starts on it or goes on writing.
   * On PostgreSQL this is one transaction. H2 commits each statement by itself, so the first is the
   * one that keeps an older Docket out, and the next start does what a kill left undone.
   */
  static void upgrade(DatabaseVendor vendor, DSLContext connection) {
    if (!isOlder(connection)) {
      return;
    }
    connection.transaction(
        transaction -> {
          DSLContext sql = transaction.dsl();
          if (vendor.isShared()) { // With the row locked first, a running writer could deadlock it.
            sql.execute("lock table docket_head");
          }
          sql.execute("update docket_head set format = ?", LogFormat.OLDEST_WRITTEN);
          // Format 1 checks no version as it commits, but it names this column.
          if (LogHead.columns(sql).contains("epoch")) {
            markReadModels(sql);
            sql.execute("alter table docket_head rename column epoch to catalog_epoch");
          }
          sql.execute(
              "alter table docket_head add column if not exists min_writer integer default 1 not null");
          sql.execute(
              "alter table docket_head add column if not exists trails_after bigint default 0 not null");
          sql.execute(
              "update docket_head set min_writer = greatest(min_writer, ?)",
              LogFormat.OLDEST_WRITTEN);
        });
  }

  /** Format 1's other read models are the same in this format. */
  private static void markReadModels(DSLContext sql) {
    if (StoredLog.tables(sql).contains("docket_read_model")) {
      sql.execute(
          "update docket_read_model set shape = ? where name in ('instances', 'outbox')",
          ReadModelCatalog.Pointer.FORMAT_1);
    }
  }

  private static boolean isCurrent(DSLContext sql) {
    return LogHead.columns(sql).containsAll(List.of("min_writer", "trails_after"))
        && sql.fetch(
                "select 1 from docket_head where least(format, min_writer) < ?",
                LogFormat.OLDEST_WRITTEN)
            .isEmpty();
  }
}

package dev.docket.internal.store;

import dev.docket.error.StartupException;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.sql.JdbcStatements;
import org.jooq.DSLContext;

/** The format version in a store's head row, and the lowest version that may write to it. */
final class StoreVersion {
  private StoreVersion() {}

  static void refuseNewer(DSLContext sql) {
    if (!LogHead.hasTable(sql)) {
      return;
    }
    for (int format :
        JdbcStatements.query(sql, "select format from docket_head", row -> row.getInt(1))) {
      if (format > LogFormat.VERSION) {
        throw new StartupException(
            "This log is in format %s, and this Docket reads up to format %s. Upgrade Docket."
                .formatted(format, LogFormat.VERSION));
      }
    }
  }

  /** Whether no Docket of this format has started on the store yet. */
  static boolean isOlder(DSLContext sql) {
    return LogHead.hasTable(sql) && !isCurrent(sql);
  }

  /** Why this Docket may not commit on a head that {@link LogHead#needsNewerWriter}. */
  static String tooOldFor(LogHead head) {
    return "This log takes writes only in format %s or later, and this Docket writes format %s. Upgrade Docket."
        .formatted(head.minWriter(), LogFormat.VERSION);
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
          sql.execute("update docket_head set format = ?", LogFormat.VERSION);
          // Format 1 checks no version as it commits, but it names this column.
          if (LogHead.columns(sql).contains("epoch")) {
            markReadModels(sql);
            sql.execute("alter table docket_head rename column epoch to catalog_epoch");
          }
          sql.execute(
              "alter table docket_head add column if not exists min_writer integer default 1 not null");
          sql.execute(
              "update docket_head set min_writer = greatest(min_writer, ?)", LogFormat.VERSION);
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
    return LogHead.columns(sql).contains("min_writer")
        && sql.fetch(
                "select 1 from docket_head where least(format, min_writer) < ?", LogFormat.VERSION)
            .isEmpty();
  }
}

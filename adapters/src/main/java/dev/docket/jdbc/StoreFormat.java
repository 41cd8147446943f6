package dev.docket.jdbc;

import dev.docket.error.StartupException;
import dev.docket.format.Format;
import dev.docket.readmodel.Statements;
import java.util.List;
import org.jooq.DSLContext;

/** The format version in a store's head row, and the lowest version that may write to it. */
final class StoreFormat {
  private StoreFormat() {}

  static void refuseNewer(DSLContext sql) {
    if (!Head.hasTable(sql)) {
      return;
    }
    for (int format :
        Statements.query(sql, "select format from docket_head", row -> row.getInt(1))) {
      if (format > Format.VERSION) {
        throw new StartupException(
            "This log is in format %s, and this Docket reads up to format %s. Upgrade Docket."
                .formatted(format, Format.VERSION));
      }
    }
  }

  /** Whether no Docket of this format has started on the store yet. */
  static boolean isOlder(DSLContext sql) {
    return Head.hasTable(sql) && !isCurrent(sql);
  }

  /** Why this Docket may not commit on a head that {@link Head#needsNewerWriter}. */
  static String tooOldFor(Head head) {
    return "This log takes writes only in format %s or later, and this Docket writes format %s. Upgrade Docket."
        .formatted(head.minWriter(), Format.VERSION);
  }

  /**
   * Marks an older store as this format's, so that no older Docket starts on it or goes on writing.
   * On PostgreSQL this is one transaction. H2 commits each statement by itself, so the first is the
   * one that keeps an older Docket out, and the next start does what a kill left undone.
   */
  static void raise(Vendor vendor, DSLContext connection) {
    if (!isOlder(connection)) {
      return;
    }
    connection.transaction(
        transaction -> {
          DSLContext sql = transaction.dsl();
          if (vendor.isShared()) { // With the row locked first, a running writer could deadlock it.
            sql.execute("lock table docket_head");
          }
          sql.execute("update docket_head set format = ?", Format.VERSION);
          // Format 1 checks no version as it commits, but it names this column.
          if (columns(sql).contains("epoch")) {
            sql.execute("alter table docket_head rename column epoch to catalog_epoch");
          }
          sql.execute(
              "alter table docket_head add column if not exists min_writer integer default 1 not null");
          sql.execute(
              "update docket_head set min_writer = greatest(min_writer, ?)", Format.VERSION);
        });
  }

  private static boolean isCurrent(DSLContext sql) {
    return columns(sql).contains("min_writer")
        && sql.fetch(
                "select 1 from docket_head where least(format, min_writer) < ?", Format.VERSION)
            .isEmpty();
  }

  private static List<String> columns(DSLContext sql) {
    return Statements.query(
        sql,
        "select column_name from information_schema.columns where table_schema = current_schema and table_name = 'docket_head'",
        row -> row.getString(1));
  }
}

package dev.docket.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.error.StartupException;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/**
 * Brings the fixed tables to this version's format, and refuses a newer one before touching
 * anything.
 */
final class SchemaMigrations {
  /** The version of the newest script in {@code migration}. */
  static final String LAST_MIGRATION = "3";

  /** Nodes that start together take turns under this PostgreSQL advisory lock. */
  private static final long LOCK = 0x646f636b65740001L;

  /**
   * A node that freezes while it holds the lock loses it after this long. Flyway has a lock of its
   * own.
   */
  private static final Duration LOCK_HOLD_LIMIT = Duration.ofMinutes(2);

  private SchemaMigrations() {}

  /** The connection is in auto-commit, and closing it releases the lock. */
  static void run(DatabaseVendor vendor, DataSource source, Connection connection) {
    DSLContext sql = DSL.using(connection, vendor.dialect());
    if (vendor.isShared()) {
      acquireLock(sql);
      requireUnicode(sql);
    }
    StoreVersion.refuseNewer(sql);
    StoreVersion.upgrade(vendor, sql);
    try {
      if (!isMigrated(sql)) {
        migrate(vendor, source);
      }
      createDerivedTables(vendor, connection);
    } catch (FlywayException | SQLException | IOException failure) {
      throw new StartupException(
          "The database could not be migrated: "
              + String.valueOf(failure.getMessage()).strip().replaceAll("\\s+", " "),
          failure);
    }
    StreamIndex.restore(sql);
    LogHead.restore(sql);
    StoreVersion.raise(
        sql, LogFormat.inForce(new JdbcLogReader(sql, JdbcLogReader.findCutover(sql))));
    vendor.sync(sql);
    LogHead head = LogHead.read(sql);
    if (head.needsNewerWriter()) {
      throw new StartupException(StoreVersion.tooOldFor(head));
    }
  }

  /** Flyway would say the same, but loading it takes a large part of a start. */
  private static boolean isMigrated(DSLContext sql) {
    return StoredLog.tables(sql).contains("docket_migration")
        && !JdbcStatements.query(
                sql,
                "select 1 from docket_migration where success and version = ?",
                row -> true,
                LAST_MIGRATION)
            .isEmpty();
  }

  private static void migrate(DatabaseVendor vendor, DataSource source) {
    // Baseline 0: the schema may hold an application's tables, or a log whose other tables were
    // dropped.
    Flyway.configure(SchemaMigrations.class.getClassLoader())
        .loggers() // None: it throws its failures, and would warn that H2 is newer than it knows.
        .dataSource(source)
        .locations("classpath:dev/docket/internal/store/migration")
        .table("docket_migration")
        .placeholders(vendor.migrationPlaceholders())
        .baselineOnMigrate(true)
        .baselineVersion("0")
        .load()
        .migrate();
  }

  private static void createDerivedTables(DatabaseVendor vendor, Connection connection)
      throws IOException, SQLException {
    try (InputStream script =
            requireNonNull(SchemaMigrations.class.getResourceAsStream("derived-tables.sql"));
        Statement statement = connection.createStatement()) {
      String text = requireNonNull(vendor.migrationPlaceholders().get("text"));
      statement.execute(
          new String(script.readAllBytes(), UTF_8)
              .replace("${text}", text)
              .replace(
                  "${roomForUpdates}",
                  vendor == DatabaseVendor.H2 ? "" : "with (fillfactor = 80)"));
    }
  }

  /**
   * Takes the migration lock. This connection is idle while Flyway uses others, so it gets an
   * application name that {@link FrozenSessions} ignores.
   */
  private static void acquireLock(DSLContext sql) {
    int timeoutMs = Math.toIntExact(LOCK_HOLD_LIMIT.multipliedBy(2).toMillis());
    sql.connection(connection -> connection.setNetworkTimeout(Runnable::run, timeoutMs));
    sql.execute("set application_name = 'docket-migration'");
    sql.execute("set idle_session_timeout = " + LOCK_HOLD_LIMIT.toMillis());
    JdbcStatements.query(sql, "select pg_advisory_lock(?)", row -> true, LOCK);
  }

  private static void requireUnicode(DSLContext sql) {
    String encoding =
        JdbcStatements.query(sql, "show server_encoding", row -> row.getString(1)).get(0);
    if (!encoding.equals("UTF8")) {
      throw new StartupException(
          "The database's encoding is " + encoding + ". Docket needs one created with UTF8.");
    }
  }
}

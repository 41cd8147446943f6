package dev.docket.internal.store.h2;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shuts H2 down, compacting its file if that is worthwhile. That copies the live data to a new file
 * and renames it over the old one, so a kill midway loses nothing. Its time is proportional to the
 * data, so it is done only for a large gain.
 */
final class H2Shutdown {
  private static final Logger LOG = LoggerFactory.getLogger(H2Shutdown.class);
  private static final long LEAST_GAIN_BYTES = 16 << 20;
  private static final double LEAST_GAIN_SHARE = 0.25;

  private H2Shutdown() {}

  static void close(Connection last) throws SQLException {
    try {
      if (H2Rewrite.isDue(last)) {
        H2Rewrite.shutDown(last);
      } else {
        compactAndClose(last);
      }
    } catch (IOException failure) {
      throw H2DataSource.fileFailed(failure);
    }
  }

  static void compactAndClose(Connection last) throws SQLException, IOException {
    try (Statement statement = last.createStatement()) {
      long bytes = info(statement, "FILE_SIZE");
      double live =
          info(statement, "FILL_RATE") / 100.0 * info(statement, "CHUNKS_FILL_RATE") / 100.0;
      boolean swollen = 1 - live >= LEAST_GAIN_SHARE && bytes * (1 - live) >= LEAST_GAIN_BYTES;
      if (swollen) {
        LOG.info("Compacting the database's {} MB. A kill now loses nothing.", bytes / 1_000_000);
      }
      shutDown(last, swollen ? "shutdown compact" : "shutdown");
    }
  }

  /** Runs a kind of shutdown, and leaves no redo log unless the last checkpoint fails. */
  static void shutDown(Connection last, String command) throws SQLException, IOException {
    try (Statement statement = last.createStatement()) {
      try {
        if (last.unwrap(JdbcConnection.class) instanceof H2Connection own && own.file() != null) {
          own.file().durability().dropLog();
        }
      } catch (MVStoreException failure) {
        throw new IOException(failure);
      } finally {
        statement.execute(command);
      }
    }
  }

  /** Zero for a database in memory, which has no file. */
  private static long info(Statement statement, String name) throws SQLException {
    try (ResultSet row =
        statement.executeQuery(
            "select setting_value from information_schema.settings where setting_name = 'info."
                + name
                + "'")) {
      return row.next() ? row.getLong(1) : 0;
    }
  }
}

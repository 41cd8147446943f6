package dev.docket.internal.store.h2;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.h2.engine.Constants;
import org.h2.store.fs.FilePath;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces H2's file with one that holds only the live rows. Compaction is not enough after an
 * erasure: it keeps the deleted keys that divide an index's pages, and large values whose removal a
 * kill has cut short.
 *
 * <p>A table marks that this is due. Only the new file lacks it, so a kill at any point leaves the
 * work for the next clean stop.
 */
final class H2Rewrite {
  private static final Logger LOG = LoggerFactory.getLogger(H2Rewrite.class);
  private static final String MARK = "docket_rewrite_due";

  private H2Rewrite() {}

  /** Has the next clean stop rewrite the file, if the database is H2. It ends the transaction. */
  static void request(DSLContext sql) {
    if (sql.family() == SQLDialect.H2) {
      sql.execute("create table if not exists " + MARK + " ()");
    }
  }

  static boolean isDue(Connection connection) throws SQLException {
    try (ResultSet mark = connection.getMetaData().getTables(null, null, MARK, null)) {
      return mark.next() && H2DataSource.store(connection).isPersistent();
    }
  }

  /** Shuts the database down, also if the rewrite fails. */
  static void shutDown(Connection last) throws SQLException, IOException {
    FilePath path = FilePath.get(H2DataSource.store(last).getFileStore().getFileName());
    Path file = H2FilePath.onDisk(path);
    Path script = file.resolveSibling("rewrite.script");
    Path draft = file.resolveSibling("rewrite" + Constants.SUFFIX_MV_FILE);
    LOG.info(
        "Rewriting the database's {} MB, to remove erased values from its file. A kill now loses nothing.",
        Files.size(file) / 1_000_000);
    try {
      try {
        Files.deleteIfExists(draft);
        execute(last, "script to ? compression lzf", script);
        try (Connection copy =
            new H2DataSource(
                    H2DataSource.url(H2FilePath.of(file.resolveSibling("rewrite").toString())))
                .getConnection()) {
          try {
            execute(copy, "runscript from ? compression lzf", script);
            execute(copy, "drop table " + MARK);
            H2DataSource.sync(copy);
          } finally {
            H2Shutdown.compactAndClose(copy);
          }
        }
      } finally {
        H2Shutdown.shutDown(last, "shutdown");
      }
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      H2FilePath.syncFolderOf(path);
    } finally {
      Files.deleteIfExists(script);
      Files.deleteIfExists(draft);
    }
  }

  private static void execute(Connection connection, String sql, Path... file) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      if (file.length > 0) {
        statement.setString(1, file[0].toString());
      }
      statement.execute();
    }
  }
}

package dev.docket.internal.store;

import dev.docket.error.StartupException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/**
 * Refuses a connection pooler that assigns a server session for only one transaction at a time,
 * because advisory locks and session settings would then leak to other clients. Such a pooler
 * either gives two connections the same session or moves one between sessions. A direct connection
 * does neither.
 */
final class PoolerCheck {
  /** A pooler's other clients may hide both signs in a round. */
  private static final int ROUNDS = 8;

  private PoolerCheck() {}

  /** The connection is in auto-commit. Nothing is left behind in any session. */
  static void requireOwnSession(DataSource source, Connection first) throws SQLException {
    try (Connection second = source.getConnection()) {
      String one = session(first);
      String again = session(first);
      String other = session(second);
      boolean own = one.equals(again) && !one.equals(other);
      for (int round = 1; own && round < ROUNDS; round++) {
        own = session(first).equals(one) && session(second).equals(other);
      }
      if (!own) {
        throw new StartupException(
            "The database is behind a pooler in transaction or statement mode. Docket uses session"
                + " settings and advisory locks, so connect directly or in session mode"
                + " (pool_mode = session in PgBouncer).");
      }
    }
  }

  private static String session(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
      row.next();
      return row.getString(1);
    }
  }
}

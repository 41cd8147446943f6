package dev.docket.internal.store.h2;

import dev.docket.internal.projection.sql.JdbcStatements.RowMapper;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;

/**
 * Runs queries whose rows H2 reads as they are asked for, in place of holding them all. The switch
 * is set on the session, because H2's SQL command for it drops every cached plan.
 */
public final class H2LazyQuery {
  private H2LazyQuery() {}

  /** Work that runs queries. */
  public interface Queries<R> {
    R run() throws SQLException;
  }

  public static <R> R read(PreparedStatement select, RowMapper<R> reader) throws SQLException {
    return during(
        select.getConnection(),
        () -> {
          try (ResultSet rows = select.executeQuery()) {
            return reader.read(rows);
          }
        });
  }

  /**
   * H2 keeps the pages that a statement reads only until it has started, so they are kept here
   * until the work is done.
   */
  public static <R> R during(Connection connection, Queries<R> work) throws SQLException {
    var session = (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
    MVStore store = session.getDatabase().getStore().getMvStore();
    boolean wasLazy = session.isLazyQueryExecution();
    MVStore.TxCounter version = store.registerVersionUsage();
    session.setLazyQueryExecution(true);
    try {
      return work.run();
    } finally {
      session.setLazyQueryExecution(wasLazy);
      store.deregisterVersionUsage(version);
    }
  }
}

package dev.docket.internal.store.h2;

import dev.docket.internal.projection.sql.JdbcStatements.RowMapper;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;

/** Runs a query whose rows H2 reads as they are asked for, in place of holding them all. */
public final class H2LazyQuery {
  private H2LazyQuery() {}

  /**
   * H2 keeps the pages that a statement reads only until it has started, so they are kept here
   * until the reader is done. The switch is set on the session, because H2's SQL command for it
   * drops every cached plan.
   */
  public static <R> R read(PreparedStatement select, RowMapper<R> reader) throws SQLException {
    var session = (SessionLocal) select.getConnection().unwrap(JdbcConnection.class).getSession();
    MVStore store = session.getDatabase().getStore().getMvStore();
    MVStore.TxCounter version = store.registerVersionUsage();
    session.setLazyQueryExecution(true);
    try (ResultSet rows = select.executeQuery()) {
      return reader.read(rows);
    } finally {
      session.setLazyQueryExecution(false);
      store.deregisterVersionUsage(version);
    }
  }
}

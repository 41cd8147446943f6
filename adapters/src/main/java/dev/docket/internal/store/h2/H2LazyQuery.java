package dev.docket.internal.store.h2;

import dev.docket.internal.store.EmbeddedH2.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;

/**
 * Runs queries whose rows H2 reads as they are asked for, in place of holding them all. The switch
 * is set on the session, because H2's SQL command for it drops every cached plan.
 */
final class H2LazyQuery {
  private H2LazyQuery() {}

  /**
   * H2 keeps the pages that a statement reads only until it has started, so they are kept here
   * until the work is done.
   */
  static <R> R during(Connection connection, Queries<R> work) throws SQLException {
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

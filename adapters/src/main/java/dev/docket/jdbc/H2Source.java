package dev.docket.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.h2.api.ErrorCode;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/**
 * Connections to an embedded H2. After a failed write, as on a full disk, H2 closes the database
 * and opens it anew for the next connection. But any old session that is used after that makes H2
 * forget the new database, which then keeps the file locked for good. So the old sessions are
 * closed first.
 */
final class H2Source implements DataSource {
  private final String url;
  private @Nullable Database engine;

  H2Source(String url) {
    this.url = url;
  }

  /**
   * Makes what has been committed durable. {@code checkpoint sync} is not enough: it does not wait
   * for a write that H2's background thread has begun, and that write may hold the commit.
   */
  static void sync(Connection connection) throws SQLException {
    try (PreparedStatement checkpoint = connection.prepareStatement("checkpoint")) {
      checkpoint.execute();
    }
    MVStore store = store(connection);
    if (store.isPersistent()) {
      store.executeFilestoreOperation(store::sync);
    }
  }

  @Override
  public synchronized Connection getConnection() throws SQLException {
    if (engine != null && (store(engine).getPanicException() != null || store(engine).isClosed())) {
      retire(engine);
    }
    try {
      return connect();
    } catch (SQLException failure) {
      if (engine == null || failure.getErrorCode() != ErrorCode.DATABASE_ALREADY_OPEN_1) {
        throw failure;
      }
      retire(engine); // A statement that was under way on its predecessor has made H2 forget it.
      return connect();
    }
  }

  private Connection connect() throws SQLException {
    var connection = new JdbcConnection(url, null, "", "", false);
    engine = engineOf(connection);
    return connection;
  }

  /** To what has been synced, this is the same as a kill. */
  private void retire(Database dead) {
    engine = null;
    if (!dead.isClosing()) {
      dead.shutdownImmediately();
    }
    for (SessionLocal session : dead.getSessions(false)) {
      try {
        session.close();
      } catch (DbException | MVStoreException noRollback) {
        // It is marked as closed first, which is all that is needed.
      }
    }
  }

  private static Database engineOf(Connection connection) throws SQLException {
    return ((SessionLocal) connection.unwrap(JdbcConnection.class).getSession()).getDatabase();
  }

  static MVStore store(Connection connection) throws SQLException {
    return store(engineOf(connection));
  }

  private static MVStore store(Database engine) {
    return engine.getStore().getMvStore();
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter unused) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public void setLoginTimeout(int unused) {}

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}

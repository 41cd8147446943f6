package dev.docket.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/**
 * Connections to an embedded H2. After a failed write, as on a full disk, H2 closes its file but
 * goes on handing out the dead database. This opens the file again, which recovers it as after a
 * kill.
 */
final class H2Source implements DataSource {
  private final String url;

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
    try {
      Connection connection = connect(url);
      if (!store(connection).isClosed()) {
        return connection;
      }
    } catch (SQLException failure) {
      if (!(failure.getCause() instanceof MVStoreException)
          || failure.getErrorCode() == ErrorCode.DATABASE_ALREADY_OPEN_1) {
        throw failure;
      }
    }
    return connect(url + ";OPEN_NEW=TRUE");
  }

  private static Connection connect(String url) throws SQLException {
    return new JdbcConnection(url, null, "", "", false);
  }

  private static MVStore store(Connection connection) throws SQLException {
    return ((SessionLocal) connection.unwrap(JdbcConnection.class).getSession())
        .getDatabase()
        .getStore()
        .getMvStore();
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

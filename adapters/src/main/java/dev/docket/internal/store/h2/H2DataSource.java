package dev.docket.internal.store.h2;

import static org.h2.engine.Constants.SUFFIX_MV_FILE;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.h2.api.ErrorCode;
import org.h2.engine.ConnectionInfo;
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
public final class H2DataSource implements DataSource {
  private static final String OPTIONS =
      ";DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE;DATABASE_TO_LOWER=TRUE;LOCK_TIMEOUT=20000;TRACE_LEVEL_FILE=0;OPTIMIZE_REUSE_RESULTS=FALSE;QUERY_CACHE_SIZE=64;AUTO_COMPACT_FILL_RATE=0;DEFAULT_TABLE_ENGINE="
          + H2TableEngine.class.getName();

  private final String url;
  private @Nullable Database engine;
  private @Nullable H2FileChannel file;

  /** A pool that closes waits this long for a connection that it is opening. */
  private volatile int loginTimeoutSeconds;

  public H2DataSource(String url) {
    this.url = url;
    H2StringCache.disable();
  }

  /** The URL of a database, with the options that Docket needs. */
  public static String url(String name) {
    return "jdbc:h2:" + name + OPTIONS;
  }

  /** Makes what has been committed durable. */
  public static void sync(Connection connection) throws SQLException {
    if (connection.unwrap(JdbcConnection.class) instanceof H2Connection own) {
      own.sync();
    }
  }

  static SQLException fileFailed(IOException failure) {
    return new SQLException("The database's file failed: " + failure, "58030", failure);
  }

  @Override
  public synchronized Connection getConnection() throws SQLException {
    try {
      if (engine != null && isDead(engine)) {
        closeDead(engine);
      }
      return connect();
    } catch (IOException failure) {
      throw fileFailed(failure);
    }
  }

  private Connection connect() throws SQLException, IOException {
    H2Connection connection;
    try {
      connection = new H2Connection(url);
    } catch (SQLException failure) {
      if (failure.getErrorCode() != ErrorCode.DATABASE_ALREADY_OPEN_1 || !releaseForgotten()) {
        throw failure;
      }
      connection = new H2Connection(url);
    }
    engine = engineOf(connection);
    file = connection.file();
    if (file != null) {
      file.opened(connection);
    }
    return connection;
  }

  private boolean isDead(Database known) {
    return known.isClosing()
        || store(known).getPanicException() != null
        || store(known).isClosed()
        || (file != null && file.isStopped());
  }

  /**
   * H2 forgets a database that still has its file if it runs out of memory in opening it, or if a
   * statement was under way on its predecessor. False if the file is another process's.
   */
  private boolean releaseForgotten() throws IOException {
    if (engine != null) {
      closeDead(engine);
      return true;
    }
    H2FileChannel holder =
        H2FileChannel.locking(new ConnectionInfo(url, null, "", "").getName() + SUFFIX_MV_FILE)
            .orElse(null);
    if (holder != null) {
      holder.release();
    }
    return holder != null;
  }

  /**
   * Closes a failed database and its sessions. For data that has been synced this is the same as a
   * kill. It may run out of memory at any step, and is safe to run again.
   */
  private void closeDead(Database dead) throws IOException {
    if (!dead.isClosing() || !store(dead).isClosed()) {
      dead.shutdownImmediately();
    }
    if (file != null) {
      file.release();
    }
    for (SessionLocal session : dead.getSessions(false)) {
      try {
        session.close();
      } catch (DbException | MVStoreException noRollback) {
        // It is marked as closed first, which is all that is needed.
      }
    }
    engine = null;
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
    return loginTimeoutSeconds;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeoutSeconds = seconds;
  }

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

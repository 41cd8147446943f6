package dev.docket.simulation;

import dev.docket.internal.store.h2.H2DataSource;
import dev.docket.jdbc.Location;
import dev.docket.simulation.agent.Stub;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;

/**
 * An H2 in memory that stands in for a database server: it outlives its nodes, several may share
 * it, and it answers the few statements by which Docket uses PostgreSQL's sessions.
 */
public final class SharedH2 implements AutoCloseable {
  private static final String STORE = "dev.docket.internal.store.";
  private static final Map<Location, SharedH2> OPEN = new HashMap<>();
  private static final long LOCK_WAIT_SECONDS = 5;

  /** The lock that stands for the row of an asynchronous read model. */
  private static final long TRAILING_MODEL = 0;

  /** By the start of a statement, what runs in its place. */
  private static final Map<String, String> TRANSLATIONS =
      Map.of(
          "set application_name", "set @unused = 0",
          "set idle_session_timeout", "set @unused = 0",
          "set local lock_timeout", "set @unused = 0",
          "show server_encoding", "select 'UTF8'");

  private static boolean severalNodes;

  final Location.Memory location = (Location.Memory) Location.memory();
  private final String url = H2DataSource.url("mem:" + location.id());
  private final Map<Long, Semaphore> locks = new HashMap<>();
  private final Map<SessionLocal, Session> sessions = new HashMap<>();

  /** Has Docket open these databases, and treat them as it does PostgreSQL if they are shared. */
  static void install() {
    Stub.of(STORE + "DataSources.of", location -> OPEN.get(location).source());
    Stub.of(STORE + "Database.shutDown", vendor -> null);
    Stub.of(STORE + "FrozenSessions.end", sql -> 0); // A freeze does that by itself.
    Stub.of(STORE + "DatabaseVendor.isShared", none -> severalNodes);
    // H2 would spin for a row whose holder has had a statement fail, and never give up its turn.
    Stub.of("org.h2.mvstore.tx.Transaction.hasRollback", none -> false);
  }

  SharedH2(boolean shared) {
    severalNodes = shared;
    OPEN.put(location, this);
    execute(
        "create alias pg_backend_pid for '%1$s.sessionId'; create alias pg_advisory_lock for '%1$s.advisoryLock'"
            .formatted(SharedH2.class.getName()));
  }

  public static int sessionId(Connection caller) throws SQLException {
    return sessionOf(caller).getId();
  }

  public static boolean advisoryLock(Connection caller, long key) throws SQLException {
    SessionLocal own = sessionOf(caller);
    for (SharedH2 database : OPEN.values()) {
      if (database.sessions.containsKey(own)) {
        database.sessions.get(own).lock(key);
      }
    }
    return true;
  }

  private DataSource source() {
    return Interceptor.proxy(
        DataSource.class,
        new JdbcDataSource(),
        (method, arguments, call) -> method.equals("getConnection") ? connect() : call.call());
  }

  private Connection connect() throws SQLException {
    var session = new Session();
    sessions.put(sessionOf(session), session);
    return session;
  }

  @Override
  public void close() {
    execute("shutdown immediately");
    OPEN.remove(location);
  }

  private void execute(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static SessionLocal sessionOf(Connection connection) throws SQLException {
    return (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
  }

  private final class Session extends JdbcConnection {
    private final List<Long> held = new ArrayList<>();

    Session() throws SQLException {
      super(url, null, "", "", false);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
      // H2 would give a row's lock up at the transaction's first DDL.
      if (sql.contains("docket_trailing_model") && sql.endsWith("for update")) {
        checkClosed();
        lock(TRAILING_MODEL);
      }
      for (Map.Entry<String, String> translation : TRANSLATIONS.entrySet()) {
        if (sql.startsWith(translation.getKey())) {
          return super.prepareStatement(translation.getValue());
        }
      }
      return super.prepareStatement(sql);
    }

    @Override
    public void commit() throws SQLException {
      super.commit();
      unlock(TRAILING_MODEL);
    }

    @Override
    public void rollback() throws SQLException {
      super.rollback();
      unlock(TRAILING_MODEL);
    }

    @Override
    public void close() throws SQLException {
      sessions.values().remove(this);
      super.close();
      List.copyOf(held).forEach(this::unlock);
    }

    void lock(long key) throws SQLException {
      if (held.contains(key)) {
        return;
      }
      Semaphore lock = locks.computeIfAbsent(key, absent -> new Semaphore(1));
      try {
        if (!lock.tryAcquire(LOCK_WAIT_SECONDS, TimeUnit.SECONDS)) {
          throw new SQLException("The lock is not available", "55P03");
        }
      } catch (InterruptedException interrupted) {
        throw new SQLException("The wait was interrupted", "08006", interrupted);
      }
      held.add(key);
      if (isClosed()) {
        unlock(key);
      }
    }

    private void unlock(long key) {
      if (held.remove((Long) key)) {
        locks.get(key).release();
      }
    }
  }
}

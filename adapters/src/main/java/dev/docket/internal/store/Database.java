package dev.docket.internal.store;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import dev.docket.error.ErrorCode;
import dev.docket.error.StartupException;
import dev.docket.internal.log.LogReader;
import dev.docket.jdbc.Location;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jooq.ConnectionProvider;
import org.jooq.DSLContext;
import org.jooq.conf.Settings;
import org.jooq.impl.DSL;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connections to the one database that holds a log and its read models. It is Docket's own: no
 * application's pool or transaction is involved.
 */
public final class Database implements AutoCloseable {
  /** How long a reader's statement may run. */
  public static final Duration QUERY_TIME_LIMIT = Duration.ofSeconds(10);

  /** The connections for reading of a log that has its server to itself. */
  public static final int READERS = 14;

  /** As many as long jobs may run, so that none waits for a connection. */
  private static final int RECURRING_WORKERS = JobConnections.MAX_JOBS;

  private static final Duration WORKER_IDLE_LIMIT = Duration.ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final Settings JOOQ =
      new Settings().withExecuteLogging(false).withFetchWarnings(false);

  static {
    // jOOQ otherwise prints a banner and a tip into the application's log.
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
  }

  private final DatabaseVendor vendor;
  private final DataSource source;
  private final long cutover;
  private final HikariDataSource readers;
  private final UUID nodeId = UUID.randomUUID();
  private final ReplicationBarrier barrier = new ReplicationBarrier(this);

  /** A separate pool for health checks, so that slow queries cannot make the store look dead. */
  private final HikariDataSource healthConnection;

  /** It starts at its first use, and closes what is idle. */
  private final HikariDataSource workers = new HikariDataSource();

  private Database(DatabaseVendor vendor, DataSource source, long cutover) {
    this.cutover = cutover;
    this.vendor = vendor;
    this.source = source;
    configure(workers, "docket-workers", RECURRING_WORKERS);
    workers.setMinimumIdle(0);
    workers.setIdleTimeout(WORKER_IDLE_LIMIT.toMillis());
    workers.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    workers.setConnectionInitSql(
        String.join("; ", vendor.workerSetUp()) + "; " + FrozenSessions.mark(nodeId));
    readers = pool("docket-readers", READERS);
    try {
      healthConnection = pool("docket-health", 1);
    } catch (RuntimeException | Error failure) {
      readers.close();
      throw failure;
    }
  }

  private HikariDataSource pool(String name, int size) {
    var pool = new HikariConfig();
    configure(pool, name, size);
    pool.setMinimumIdle(1);
    pool.setTransactionIsolation(vendor.snapshotIsolation());
    pool.setConnectionInitSql(vendor.readerSetUp(QUERY_TIME_LIMIT));
    return new HikariDataSource(pool);
  }

  private void configure(HikariConfig pool, String name, int size) {
    pool.setPoolName(name);
    pool.setDataSource(source);
    pool.setMaximumPoolSize(size);
    pool.setConnectionTimeout(5_000);
    pool.setExceptionOverride(SqlFaults.EVICTION);
    pool.setAutoCommit(false);
    // Otherwise a connection's set-up would be rolled back with its first transaction.
    pool.setIsolateInternalQueries(true);
  }

  /**
   * Connects, refuses a newer format, and migrates an older one. Throws {@link StartupException} if
   * it cannot.
   */
  public static Database open(Location location) {
    return open(location, UnaryOperator.identity());
  }

  /**
   * As {@link #open(Location)}, with every connection passing through a wrapper, such as one that
   * injects faults.
   */
  public static Database open(Location location, UnaryOperator<DataSource> wrapper) {
    DataSource source = DataSources.primaryOf(location);
    return connect(
        location,
        source,
        wrapper,
        first -> SchemaMigrations.run(DatabaseVendor.of(location), source, first));
  }

  /** Connects without migrating or repairing anything, so that damage can be reported. */
  public static Database openWithoutMigrating(Location location) {
    return connect(
        location,
        DataSources.of(location),
        UnaryOperator.identity(),
        first -> StoreVersion.refuseNewer(DSL.using(first, DatabaseVendor.of(location).dialect())));
  }

  /** Connects and runs the preparation. If either fails, nothing stays open. */
  private static Database connect(
      Location location,
      DataSource source,
      UnaryOperator<DataSource> wrapper,
      Consumer<Connection> preparation) {
    DatabaseVendor vendor = DatabaseVendor.of(location);
    try (Connection first = source.getConnection()) {
      try {
        if (vendor.isShared()) {
          PoolerCheck.requireOwnSession(source, first);
        }
        preparation.accept(first);
        long cutover = JdbcLogReader.findCutover(DSL.using(first, vendor.dialect()));
        return new Database(vendor, wrapper.apply(source), cutover);
      } catch (RuntimeException | Error failure) {
        shutDown(vendor, source);
        throw failure;
      }
    } catch (SQLException failure) {
      throw DataSources.cannotOpen(location, failure);
    } catch (PoolInitializationException failure) {
      throw DataSources.cannotOpen(location, requireNonNullElse(failure.getCause(), failure));
    }
  }

  /** Lowers the number of connections for reading. */
  public void limitReaders(int connections) {
    readers.getHikariConfigMXBean().setMaximumPoolSize(connections);
  }

  /** False where so many logs share a server that their readers are limited. */
  boolean hasSpareConnections() {
    return readers.getMaximumPoolSize() == READERS;
  }

  public DatabaseVendor vendor() {
    return vendor;
  }

  /** The id of the node that these connections belong to. */
  public UUID nodeId() {
    return nodeId;
  }

  /** Returns once neither a kill nor a failover can lose a commit that the connection has seen. */
  void sync(DSLContext sql) {
    vendor.sync(sql);
    awaitReplicas(sql);
  }

  void awaitReplicas(DSLContext sql) {
    if (vendor == DatabaseVendor.POSTGRESQL) {
      barrier.await(sql);
    }
  }

  /** The position after which the log is in blocks. */
  long cutover() {
    return cutover;
  }

  LogReader log(DSLContext sql) {
    return new JdbcLogReader(sql, cutover);
  }

  public DSLContext sql(Connection connection) {
    return DSL.using(connection, vendor.dialect(), JOOQ);
  }

  DSLContext sql(ConnectionProvider connections) {
    return DSL.using(connections, vendor.dialect(), JOOQ);
  }

  /** A pooled connection whose transactions are snapshots. */
  Connection reader() throws SQLException {
    try {
      return readers.getConnection();
    } catch (SQLTransientConnectionException late) {
      if (late.getCause() == null
          && readers.getHikariPoolMXBean().getActiveConnections() >= readers.getMaximumPoolSize()) {
        throw ErrorCode.OVERLOADED.refusal("Every connection for reading is in use. Try again.");
      }
      throw late;
    }
  }

  /**
   * As {@link #reader}, but reserved for health checks. It has a network timeout, so a store that
   * stops answering causes a failure.
   */
  Connection healthConnection() throws SQLException {
    Connection connection = healthConnection.getConnection();
    connection.setNetworkTimeout(Runnable::run, (int) QUERY_TIME_LIMIT.toMillis());
    return connection;
  }

  /** A connection of the caller's own, set up by the given statements, with no transaction open. */
  public Connection dedicated(List<String> setUp) throws SQLException {
    Connection connection = source.getConnection();
    try (var statement = connection.createStatement()) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      for (String setting : setUp) {
        statement.execute(setting);
      }
      if (vendor == DatabaseVendor.POSTGRESQL) {
        statement.execute(FrozenSessions.mark(nodeId));
      }
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException failure) {
      connection.close();
      throw failure;
    }
  }

  /**
   * A connection for a job that recurs. It is kept for the next where opening one is costly, unless
   * the log shares its server's connections with other logs.
   */
  Connection recurringWorker() throws SQLException {
    return vendor == DatabaseVendor.POSTGRESQL && hasSpareConnections()
        ? workers.getConnection()
        : dedicated(vendor.workerSetUp());
  }

  @Override
  public void close() {
    barrier.close();
    workers.close();
    readers.close();
    healthConnection.close();
    shutDown(vendor, source);
  }

  /** H2 keeps its file open and locked until it is told to shut down. */
  private static void shutDown(DatabaseVendor vendor, DataSource source) {
    if (vendor == DatabaseVendor.H2) {

      try (Connection last = source.getConnection()) {
        EmbeddedH2.INSTANCE.shutDown(last);
      } catch (SQLException failure) {
        LOG.warn("The database was not closed cleanly", failure);
      }
    }
  }
}

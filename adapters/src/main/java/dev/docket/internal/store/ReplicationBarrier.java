package dev.docket.internal.store;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits until PostgreSQL's synchronous replicas have every commit that is visible. A commit becomes
 * visible without them if its wait is cancelled, its session is ended or the server restarts, and a
 * failover would then lose it. Replication is in order, so one later commit that is confirmed
 * proves all before it. Callers that wait together share that commit.
 */
final class ReplicationBarrier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicationBarrier.class);
  private static final Duration LIMIT = Duration.ofSeconds(10);

  /** The start time tells one server from another. */
  private static final String SERVER_IF_REPLICATED =
      "select cast(pg_postmaster_start_time() as text) where current_setting('synchronous_standby_names') <> ''";

  /**
   * Only a transaction that writes to the write-ahead log waits. Its session goes on waiting after
   * its client has given up, so the lock keeps a node from leaving more than one such session.
   */
  private static final String COMMIT_NOTHING =
      "select cast(pg_postmaster_start_time() as text), pg_advisory_xact_lock(?), pg_logical_emit_message(true, 'docket', '')";

  private final Database database;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicLong begun = new AtomicLong();
  private long confirmed;
  private String confirmedOn = "";
  private volatile @Nullable Connection connection;

  ReplicationBarrier(Database database) {
    this.database = database;
  }

  /**
   * Returns once all that the connection has seen is replicated, which is at once if its server has
   * no synchronous replicas. Throws {@link StoreUnavailableException} if that takes too long.
   */
  void await(DSLContext seenBy) {
    JdbcStatements.first(seenBy, SERVER_IF_REPLICATED, row -> row.getString(1))
        .ifPresent(this::await);
  }

  private void await(String server) {
    long tooEarly = begun.get();
    try {
      if (!lock.tryLock(LIMIT.toNanos(), TimeUnit.NANOSECONDS)) {
        throw unconfirmed(null);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw unconfirmed(interrupted);
    }
    try {
      if (confirmed <= tooEarly) {
        long number = begun.incrementAndGet();
        confirmedOn = commit();
        confirmed = number;
      }
      if (!confirmedOn.equals(server)) {
        close();
        throw new StoreUnavailableException("Another server has become the primary", null);
      }
    } catch (SQLException failure) {
      close();
      throw unconfirmed(failure);
    } finally {
      lock.unlock();
    }
  }

  private String commit() throws SQLException {
    Connection open = connection;
    if (open == null) {
      open = database.dedicated(database.vendor().writerSetUp());
      connection = open;
      open.setAutoCommit(true);
      open.setNetworkTimeout(Runnable::run, (int) LIMIT.toMillis());
    }
    try (PreparedStatement statement = open.prepareStatement(COMMIT_NOTHING)) {
      statement.setLong(1, database.nodeId().getLeastSignificantBits());
      try (ResultSet row = statement.executeQuery()) {
        JdbcStatements.requireConfirmed(statement);
        row.next();
        return row.getString(1);
      }
    }
  }

  private static StoreUnavailableException unconfirmed(@Nullable Exception cause) {
    return new StoreUnavailableException("No synchronous replica has confirmed the log", cause);
  }

  @Override
  public void close() {
    Connection open = connection;
    connection = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (SQLException failure) {
      LOG.debug("The barrier's connection was already lost", failure);
    }
  }
}

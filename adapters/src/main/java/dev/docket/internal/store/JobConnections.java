package dev.docket.internal.store;

import dev.docket.error.ErrorCode;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * Gives each long job a connection of its own, and lets one exclusive job run at a time across all
 * nodes.
 */
final class JobConnections {
  private static final Duration LOCK_PAUSE = Duration.ofMillis(100);
  static final long EXCLUSIVE_JOB_LOCK = 0x646f636b65740002L;
  private static final Duration LOCK_WAIT = Duration.ofSeconds(5);
  private static final Duration LONGEST_STATEMENT = Duration.ofHours(1);
  static final int MAX_JOBS = 8;

  private final Semaphore exclusiveJob = new Semaphore(1, true);
  private final Semaphore jobPermits = new Semaphore(MAX_JOBS);
  private final Database database;

  JobConnections(Database database) {
    this.database = database;
  }

  <T> T run(Function<JobConnection, T> job, boolean recurring) {
    if (!jobPermits.tryAcquire()) {
      throw ErrorCode.OVERLOADED.refusal(
          "This node is running " + MAX_JOBS + " long jobs already.");
    }
    try (Connection connection =
        recurring
            ? database.recurringWorker()
            : database.dedicated(database.vendor().workerSetUp())) {
      connection.setNetworkTimeout(Runnable::run, Math.toIntExact(LONGEST_STATEMENT.toMillis()));
      DSLContext sql = database.sql(connection);
      return job.apply(new JobConnection(sql, database.log(sql)));
    } catch (SQLException | RuntimeException failure) {
      throw SqlFaults.translate(failure);
    } finally {
      jobPermits.release();
    }
  }

  <T> T runExclusive(Duration timeout, Function<JobConnection, T> job) {
    long deadline = System.nanoTime() + timeout.toNanos();
    await(() -> awaitTurn(timeout), deadline);
    try {
      return run(
          jobConnection -> {
            if (database.vendor().isShared()) {
              await(() -> acquireJobLock(jobConnection), deadline);
              // A node that has lost the lock may have a swap under way, which must end first.
              LogHead.awaitBatch(jobConnection.sql());
              jobConnection.commit();
            }
            return job.apply(jobConnection);
          },
          false);
    } finally {
      exclusiveJob.release();
    }
  }

  /** Whether any process holds or awaits the lock of exclusive jobs on PostgreSQL. */
  boolean isLocked(DSLContext sql) {
    return sql.family() == SQLDialect.POSTGRES
        && JdbcStatements.query(
                sql,
                "select case when pg_try_advisory_lock_shared(?) then not pg_advisory_unlock_shared(?) else true end",
                row -> row.getBoolean(1),
                EXCLUSIVE_JOB_LOCK,
                EXCLUSIVE_JOB_LOCK)
            .get(0);
  }

  /**
   * Tries to take the lock that allows one exclusive job across all nodes. It is held until the
   * connection closes. The wait happens in the server, so that {@link FrozenSessions} can see which
   * session blocks it.
   */
  private static boolean acquireJobLock(JobConnection jobConnection) {
    try {
      jobConnection.sql().execute("set local lock_timeout = " + LOCK_WAIT.toMillis());
      JdbcStatements.query(
          jobConnection.sql(), "select pg_advisory_lock(?)", row -> true, EXCLUSIVE_JOB_LOCK);
      return true;
    } catch (RuntimeException failure) {
      if (!SqlFaults.isLockTimeout(failure)) {
        throw failure;
      }
      return false;
    } finally {
      jobConnection.sql().connection(Connection::rollback);
    }
  }

  /** Waiters are served in order, so a job that takes the lock for each step starves none. */
  private boolean awaitTurn(Duration timeout) {
    try {
      return exclusiveJob.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static void await(BooleanSupplier acquired, long deadline) {
    while (!acquired.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
        throw ErrorCode.OVERLOADED.refusal(
            "A rebuild, a deployment or an erasure is running. Try again when it has finished.");
      }
      LockSupport.parkNanos(LOCK_PAUSE.toNanos());
    }
  }
}

package dev.docket.internal.store;

import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the PostgreSQL sessions of frozen nodes that others are waiting for. The server's own
 * time-outs do not run while it waits for the rest of a batch or for room to send a result, and
 * none covers an advisory lock. Ending a session is always safe: its node sees a lost connection.
 */
final class FrozenNodeWatchdog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FrozenNodeWatchdog.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  /** Only sessions with this one's database, user and application name, which are Docket's own. */
  private static final String END_SILENT_BLOCKERS =
      """
      select pid, pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and usename = session_user
        and application_name = current_setting('application_name')
        and wait_event_type = 'Client' and state_change < clock_timestamp() - make_interval(secs => ?)
        and pid in (select unnest(pg_blocking_pids(pid)) from pg_stat_activity
                    where datname = current_database() and wait_event_type = 'Lock')
      """;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("docket-watchdog"));

  @SuppressWarnings("FutureReturnValueIgnored") // It catches its own failures.
  void watch(Database database) {
    timer.scheduleWithFixedDelay(
        Faults.reporting(
            "The watchdog cannot look for frozen nodes", () -> endFrozenSessions(database)),
        INTERVAL.toMillis(),
        INTERVAL.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  private void endFrozenSessions(Database database) {
    long limitSeconds = DatabaseVendor.FROZEN_WRITER_LIMIT.toSeconds();
    try (Connection connection = database.reader()) {
      for (int pid :
          JdbcStatements.query(
              database.sql(connection), END_SILENT_BLOCKERS, row -> row.getInt(1), limitSeconds)) {
        LOG.warn(
            "Ended session {}, whose node held a lock and was silent for {} s", pid, limitSeconds);
      }
    } catch (SQLException | RuntimeException failure) {
      if (!timer.isShutdown()) {
        throw SqlFaults.translate(failure);
      }
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}

package dev.docket.internal.store;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.List;
import java.util.UUID;
import org.jooq.DSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the PostgreSQL sessions of frozen nodes that others are waiting for. The server's own
 * time-outs do not run while it waits for the rest of a batch or for room to send a result, and
 * none covers an advisory lock. Ending a session is always safe: its node sees a lost connection.
 */
public final class FrozenSessions {
  private static final Logger LOG = LoggerFactory.getLogger(FrozenSessions.class);

  /** The first key of the shared advisory lock by which a session names its node. */
  private static final int MARK = 0x646f636b;

  /**
   * Only sessions with this one's database, user and application name, which are Docket's own. A
   * lapsed node loses a row's lock at once. Any other lock may stand for hours of work, so its
   * session must have been silent for the whole limit.
   */
  private static final String END_BLOCKERS =
      """
      select pid, pg_terminate_backend(pid) from (
        select distinct blocker.pid from pg_stat_activity waiter, pg_stat_activity blocker
        where waiter.datname = current_database() and waiter.wait_event_type = 'Lock'
          and blocker.pid = any (pg_blocking_pids(waiter.pid))
          and blocker.usename = session_user and blocker.wait_event_type = 'Client'
          and blocker.application_name = current_setting('application_name')
          and (blocker.state_change < clock_timestamp() - make_interval(secs => ?)
            or waiter.wait_event in ('transactionid', 'tuple') and blocker.pid in (
              select pid from pg_locks where locktype = 'advisory' and classid = %d
                and objid = any (cast(? as oid[]))))) frozen
      """
          .formatted(MARK);

  private FrozenSessions() {}

  /** The statement that marks a session as a node's. */
  static String mark(UUID node) {
    return "select pg_advisory_lock_shared(" + MARK + ", " + key(node) + ")";
  }

  /** Returns how many sessions it ended. {@code lapsed} are the nodes that have no heartbeat. */
  public static int end(DSLContext sql, List<UUID> lapsed) {
    List<Integer> ended =
        JdbcStatements.query(
            sql,
            END_BLOCKERS,
            row -> row.getInt(1),
            DatabaseVendor.FROZEN_WRITER_LIMIT.toSeconds(),
            lapsed.stream().map(node -> String.valueOf(key(node))).collect(joining(",", "{", "}")));
    ended.forEach(pid -> LOG.warn("Ended session {}, whose node held a lock and was silent", pid));
    return ended.size();
  }

  private static int key(UUID node) {
    return node.hashCode() & Integer.MAX_VALUE;
  }
}

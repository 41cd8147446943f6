package dev.docket.internal.projection.engine;

import dev.docket.error.ErrorCode;
import dev.docket.internal.log.LogReader;
import java.sql.Connection;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;

/**
 * A dedicated connection for a long job outside the writer. Each statement sees the latest commit,
 * and none has a time limit.
 */
public record JobConnection(DSLContext sql, LogReader log) {
  public void commit() {
    sql.connection(Connection::commit);
  }

  /** Refuses if the connection has been lost, and with it the rebuild lock that it held. */
  public void requireLock() {
    try {
      sql.selectOne().fetch();
      commit();
    } catch (DataAccessException lost) {
      throw ErrorCode.STORE_UNAVAILABLE.refusal(
          "The connection that did the work was lost, and its last step has changed nothing. Try again.");
    }
  }

  public void rollback() {
    sql.connection(Connection::rollback);
  }
}

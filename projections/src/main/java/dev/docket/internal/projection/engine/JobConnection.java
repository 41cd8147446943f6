package dev.docket.internal.projection.engine;

import dev.docket.internal.log.LogReader;
import java.sql.Connection;
import org.jooq.DSLContext;

/**
 * A dedicated connection for a long job outside the writer. Each statement sees the latest commit,
 * and none has a time limit.
 */
public record JobConnection(DSLContext sql, LogReader log) {
  public void commit() {
    sql.connection(Connection::commit);
  }

  public void rollback() {
    sql.connection(Connection::rollback);
  }
}

package dev.docket.readmodel;

import dev.docket.log.LogReader;
import java.sql.Connection;
import org.jooq.DSLContext;

/**
 * A dedicated connection for a long job outside the writer. Each statement sees the latest commit,
 * and none has a time limit.
 */
public record Workshop(DSLContext sql, LogReader log) {
  public void commit() {
    sql.connection(Connection::commit);
  }
}

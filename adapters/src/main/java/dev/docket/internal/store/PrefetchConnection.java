package dev.docket.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a speculative batch read while the previous commit occupies the writer's connection. What it
 * reads may lack that commit, so it must not be asked for anything that the previous batch wrote.
 * The batch's own commit checks that no other node has written meanwhile.
 */
final class PrefetchConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PrefetchConnection.class);

  private final Database database;
  private final WriterConnection writer;
  private @Nullable Connection connection;
  private @Nullable DSLContext sql;
  private boolean refused;

  /** The heads at which this batch may read. */
  private List<LogHead> expected = List.of();

  private boolean checked;

  PrefetchConnection(Database database, WriterConnection writer) {
    this.database = database;
    this.writer = writer;
    refused = !database.hasSpareConnections();
  }

  /** With no heads, the batch reads on the writer's connection. */
  void beginBatch(List<LogHead> heads) {
    expected = heads;
    checked = false;
  }

  boolean isUnused() {
    return !checked;
  }

  /** False if {@link #sql} is sure to give the writer's connection. */
  boolean mayServe() {
    return !expected.isEmpty() && !refused && writer.isUnused();
  }

  /** This connection if it can serve, and otherwise the writer's, which waits for the lock. */
  DSLContext sql() {
    if (!mayServe()) {
      return writer.sql();
    }
    DSLContext own = sql == null ? connect() : sql;
    if (own == null || (!checked && expected.stream().noneMatch(LogHead.read(own)::isSameAs))) {
      return writer.sql();
    }
    checked = true;
    return own;
  }

  /** A server that has no connection to spare only makes the writer slower. */
  private @Nullable DSLContext connect() {
    try {
      connection = database.dedicated(database.vendor().writerSetUp());
      connection.setAutoCommit(true);
      sql = database.sql(connection);
    } catch (SQLException failure) {
      LOG.debug("The writer has no second connection", failure);
      refused = true;
    }
    return sql;
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException failure) {
      LOG.debug("The writer's second connection was already lost", failure);
    }
  }
}

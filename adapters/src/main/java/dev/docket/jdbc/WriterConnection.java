package dev.docket.jdbc;

import dev.docket.error.StoreUnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jooq.ConnectionProvider;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writer's connection. A batch that runs ahead shares it with the commit before, so its first
 * statement has to wait for that commit and then take the head's lock. After any failure it is
 * closed, not reused.
 */
final class WriterConnection implements ConnectionProvider, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WriterConnection.class);

  private final Connection connection;
  private final DSLContext direct;
  private final DSLContext guarded;
  private @Nullable Runnable entry;

  WriterConnection(Database database) {
    try {
      connection = database.dedicated(database.vendor().writerSetUp());
    } catch (SQLException failure) {
      throw new StoreUnavailableException("The writer cannot connect", failure);
    }
    direct = database.sql(connection);
    guarded = database.sql(this);
  }

  /** For the batch that is being decided. */
  DSLContext sql() {
    return guarded;
  }

  /** For whoever knows that the connection is theirs. */
  DSLContext direct() {
    return direct;
  }

  /** Sets what must succeed before the next statement of {@link #sql}. */
  void beforeUse(@Nullable Runnable next) {
    entry = next;
  }

  /** Whether the batch has done without the database so far, and so holds no lock. */
  boolean isUnused() {
    return entry != null;
  }

  /** A failure to enter is final, since Axon swallows one that it meets in reading a snapshot. */
  @Override
  public Connection acquire() {
    if (entry != null) {
      try {
        entry.run();
        entry = null;
      } catch (RuntimeException failure) {
        entry =
            () -> {
              throw failure;
            };
        throw failure;
      }
    }
    return connection;
  }

  @Override
  public void release(Connection same) {}

  /** Rolls back whatever is open. */
  @Override
  public void close() {
    try (connection) {
      connection.rollback();
    } catch (SQLException failure) {
      LOG.debug("The writer's connection was already lost", failure);
    }
  }
}

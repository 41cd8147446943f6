package dev.docket.internal.store;

import dev.docket.error.StoreUnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jooq.ConnectionProvider;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writer's connection. A speculative batch shares it with the previous commit, so its first
 * statement must wait for that commit and then take the head's lock. After any failure the
 * connection is closed, not reused.
 */
final class WriterConnection implements ConnectionProvider, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WriterConnection.class);

  private final Connection connection;
  private final DSLContext direct;
  private final DSLContext guarded;
  private @Nullable Runnable beforeUse;

  WriterConnection(Database database) {
    try {
      connection = database.dedicated(database.vendor().writerSetUp());
    } catch (SQLException failure) {
      throw new StoreUnavailableException("The writer cannot connect", failure);
    }
    direct = database.sql(connection);
    guarded = database.sql(this);
  }

  /**
   * For the batch that is being decided. Its first statement runs the action given to {@link
   * #beforeUse}.
   */
  DSLContext sql() {
    return guarded;
  }

  /**
   * Bypasses {@link #beforeUse}. Only for code that knows that nothing else is using the
   * connection.
   */
  DSLContext direct() {
    return direct;
  }

  /** Sets what must succeed before the next statement of {@link #sql}. */
  void beforeUse(@Nullable Runnable next) {
    beforeUse = next;
  }

  /** Whether the batch has not used the database so far, and so holds no lock. */
  boolean isUnused() {
    return beforeUse != null;
  }

  /**
   * If the action before use fails, every later use fails too, because Axon swallows an exception
   * that it meets while reading a snapshot.
   */
  @Override
  public Connection acquire() {
    if (beforeUse != null) {
      try {
        beforeUse.run();
        beforeUse = null;
      } catch (RuntimeException failure) {
        beforeUse =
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

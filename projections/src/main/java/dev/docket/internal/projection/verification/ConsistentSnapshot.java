package dev.docket.internal.projection.verification;

import dev.docket.internal.projection.engine.JobConnection;
import java.sql.Connection;
import java.util.ConcurrentModificationException;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.exception.DataAccessException;

/**
 * Runs reads in one consistent snapshot, with no time limit, while others write to the database.
 */
public final class ConsistentSnapshot {
  private static final int MAX_ATTEMPTS = 5;

  private ConsistentSnapshot() {}

  /** Commits what is open, and runs a reader in a transaction that is then rolled back. */
  public static <T> T of(JobConnection job, Supplier<T> reader) {
    DSLContext sql = job.sql();
    // H2's repeatable read fixes each table only when it is first read.
    int snapshot =
        sql.family() == SQLDialect.H2
            ? Connection.TRANSACTION_SERIALIZABLE
            : Connection.TRANSACTION_REPEATABLE_READ;
    job.commit();
    sql.connection(connection -> connection.setTransactionIsolation(snapshot));
    try {
      retryingOnIndexChange(() -> sql.execute("select 1"));
      return reader.get();
    } finally {
      retryingOnIndexChange(() -> end(sql));
    }
  }

  private static void end(DSLContext sql) {
    sql.connection(
        connection -> {
          connection.rollback();
          connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        });
  }

  /**
   * The first command of a serializable transaction on H2 lists every table's indexes without a
   * lock. It fails, with nothing done, if another session adds or drops one at that moment.
   */
  private static void retryingOnIndexChange(Runnable command) {
    for (int attempt = 1; ; attempt++) {
      try {
        command.run();
        return;
      } catch (DataAccessException failure) {
        if (attempt == MAX_ATTEMPTS
            || failure.getCause(ConcurrentModificationException.class) == null) {
          throw failure;
        }
      }
    }
  }
}

package dev.docket.internal.projection.verification;

import dev.docket.internal.projection.engine.JobConnection;
import java.sql.Connection;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * Runs reads in one consistent snapshot, with no time limit, while others write to the database.
 */
public final class ConsistentSnapshot {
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
      return reader.get();
    } finally {
      sql.connection(
          connection -> {
            connection.rollback();
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
          });
    }
  }
}

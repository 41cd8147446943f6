package dev.docket.internal.projection.verification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.testing.projection.Pantry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ConcurrentModificationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jooq.DSLContext;
import org.jooq.ExecuteListener;
import org.jooq.exception.DataAccessException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConsistentSnapshotTest {
  @AutoClose private final Pantry pantry = new Pantry();

  @Test
  void aSnapshotThatH2FailsForAnIndexBeingAddedBeginsAgain() {
    var statements = new AtomicInteger();
    ExecuteListener failFirst =
        ExecuteListener.onExecuteStart(
            statement -> {
              if (statements.incrementAndGet() == 1) {
                throw new DataAccessException(
                    "General error", new SQLException(new ConcurrentModificationException()));
              }
            });

    pantry.store.runJob(
        job -> {
          DSLContext sql = job.sql().configuration().derive(failFirst).dsl();
          Object read =
              ConsistentSnapshot.of(
                  new JobConnection(sql, job.log()), () -> sql.fetchValue("select 7"));

          assertThat(read).isEqualTo(7);
          return assertThat(sql.connectionResult(Connection::getTransactionIsolation))
              .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
        });
  }
}

package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.support.Faults;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PostgresSpeculationTest extends SpeculationContract {
  @Override
  DatabaseVendor vendor() {
    return DatabaseVendor.POSTGRESQL;
  }

  @Test
  void aWriterThatAnotherNodeOvertookDecidesAgainAndThenLocksFirst() {
    try (DocketAssembly other = DocketAssembly.start(settings)) {
      other.call(adding(10, null));
      assertThat(totalOf(add(-10, null))).isZero(); // What this node had cached refuses it.
      wire.statements();
      add(1, null).join();
      assertThat(wire.statements().get(0)).endsWith("for update");
    }
  }

  @Test
  void aCommitThatArrivesAfterItsInquiryIsTurnedAway() {
    var arrival = wire.delayNext(false);
    var refusal = new CompletableFuture<Throwable>();
    // The writer connects to inquire, and then to try again. The log has not grown by then.
    wire.beforeConnection(2, () -> refusal.complete(catchThrowable(arrival.join()::call)));
    assertThat(totalOf(add(1, null))).isOne();
    assertFoundAnotherHead(refusal.join());
  }

  @Test
  void aCommitThatWasGivenUpIsTurnedAwayOnceTheWriterIsBack() {
    docket.engine().writer().handle(Nothing.class, nothing -> true);
    var arrival = wire.delayNext(true);
    assertThatThrownBy(() -> Faults.await(add(1, null))).hasMessageContaining("unavailable");
    Faults.await(docket.engine().writer().send(new Nothing()));
    assertFoundAnotherHead(catchThrowable(arrival.join()::call));
    assertThat(totalOf(add(0, null))).isZero();
  }

  private record Nothing() implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  private static void assertFoundAnotherHead(Throwable refusal) {
    assertThat(refusal)
        .isInstanceOfSatisfying(
            SQLException.class, sql -> assertThat(sql.getSQLState()).isEqualTo("23502"));
  }
}

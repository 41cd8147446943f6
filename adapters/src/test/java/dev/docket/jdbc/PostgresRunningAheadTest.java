package dev.docket.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.runtime.DocketRuntime;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PostgresRunningAheadTest extends RunningAheadContract {
  @Override
  Vendor vendor() {
    return Vendor.POSTGRESQL;
  }

  @Test
  void aWriterThatAnotherNodeOvertookDecidesAgainAndThenLocksFirst() {
    try (DocketRuntime other = DocketRuntime.start(settings)) {
      other.call(adding(10, null));
      assertThat(totalOf(add(-10, null))).isZero(); // What this node had cached refuses it.
      wire.statements();
      add(1, null).join();
      assertThat(wire.statements().get(0)).endsWith("for update");
    }
  }

  @Test
  void aCommitThatArrivesAfterItsInquiryIsTurnedAway() {
    CompletableFuture<Boolean> landed = wire.delayNextPastTheInquiry();
    assertThat(totalOf(add(1, null))).isOne();
    assertThat(landed.join()).isFalse();
  }
}

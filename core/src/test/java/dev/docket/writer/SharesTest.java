package dev.docket.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.RefusedException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SharesTest {
  private final Shares shares = new Shares(80, "Full.");

  @Test
  void aBusyTenantLeavesRoomForTheNext() {
    for (int i = 0; i < 70; i++) {
      shares.take("busy", 1, Duration.ZERO);
    }
    assertThatThrownBy(() -> shares.take("busy", 1, Duration.ZERO))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("Full.");
    shares.take("quiet", 10, Duration.ZERO);
    assertThat(shares.usage()).isOne();
    assertThat(shares.refusals()).isOne();
  }

  @Test
  void roomIsGivenBackOnlyOnce() {
    Runnable giveBack = shares.take("a", 1_000, Duration.ZERO);
    giveBack.run();
    giveBack.run();
    assertThat(shares.usage()).isZero();
  }

  @Test
  void aBusyTenantGetsNoMoreWhileOneWithNothingWaits() throws InterruptedException {
    Runnable giveBack = shares.take("busy", 40, Duration.ZERO);
    var large = new Thread(() -> shares.take("quiet", 60, Duration.ofMinutes(1)));
    large.start();
    while (large.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    assertThatThrownBy(() -> shares.take("busy", 1, Duration.ZERO)).hasMessageContaining("Full.");
    giveBack.run();
    large.join();
    assertThat(shares.usage()).isEqualTo(0.75);
  }
}

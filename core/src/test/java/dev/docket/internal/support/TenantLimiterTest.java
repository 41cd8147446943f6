package dev.docket.internal.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.RefusedException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TenantLimiterTest {
  private final TenantLimiter shares = new TenantLimiter(80, "Full.");

  @Test
  void aBusyTenantLeavesRoomForTheNext() {
    for (int i = 0; i < 70; i++) {
      shares.acquire("busy", 1, Duration.ZERO);
    }
    assertThatThrownBy(() -> shares.acquire("busy", 1, Duration.ZERO))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("Full.");
    shares.acquire("quiet", 10, Duration.ZERO);
    assertThat(shares.usage()).isOne();
    assertThat(shares.refusals()).isOne();
  }

  @Test
  void roomIsGivenBackOnlyOnce() {
    Runnable giveBack = shares.acquire("a", 1_000, Duration.ZERO);
    giveBack.run();
    giveBack.run();
    assertThat(shares.usage()).isZero();
  }

  @Test
  void aBusyTenantGetsNoMoreWhileOneWithNothingWaits() throws InterruptedException {
    Runnable giveBack = shares.acquire("busy", 40, Duration.ZERO);
    var large = new Thread(() -> shares.acquire("quiet", 60, Duration.ofMinutes(1)));
    large.start();
    while (large.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    assertThatThrownBy(() -> shares.acquire("busy", 1, Duration.ZERO))
        .hasMessageContaining("Full.");
    giveBack.run();
    large.join();
    assertThat(shares.usage()).isEqualTo(0.75);
  }
}

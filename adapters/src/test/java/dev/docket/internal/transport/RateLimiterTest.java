package dev.docket.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.runtime.RateLimits;
import dev.docket.runtime.RateLimits.Rate;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
  private static final Actor ANN = Actor.of("ann", "t");

  private final AtomicLong nanos = new AtomicLong(-5);
  private final RateLimiter limiter =
      new RateLimiter(new RateLimits(new Rate(10, 1_000), new Rate(25, 10_000)), nanos::get);

  @Test
  void anActorGetsASecondsWorthAtOnceAndThenItsRate() {
    assertThat(admitted(ANN)).isEqualTo(10);
    Problem refusal = refusal(ANN);
    assertThat(refusal.code()).isEqualTo("OVERLOADED");
    assertThat(refusal.retryable()).isTrue();
    assertThat(Json.tree(refusal.details()).get("retryAfterMs").asLong()).isEqualTo(100);

    nanos.addAndGet(100_000_000);
    assertThat(admitted(ANN)).isOne();
    nanos.addAndGet(3_600_000_000_000L);
    assertThat(admitted(ANN)).isEqualTo(10);
  }

  @Test
  void aTenantsActorsShareItsRateAndOtherTenantsAreApart() {
    assertThat(admitted(ANN)).isEqualTo(10);
    assertThat(admitted(Actor.of("bo", "t"))).isEqualTo(10);
    assertThat(admitted(Actor.of("cy", "t"))).isEqualTo(5);
    assertThat(refusal(Actor.of("cy", "t")).message()).startsWith("A tenant may send 25 requests");
    assertThat(admitted(Actor.of("ann", "other"))).isEqualTo(10);
  }

  @Test
  void aRequestLargerThanTheAllowanceIsLetInAndWaitedOff() {
    limiter.admit(ANN, 5_000);

    assertThat(Json.tree(refusal(ANN).details()).get("retryAfterMs").asLong()).isEqualTo(4_000);
    nanos.addAndGet(4_000_000_000L);
    assertThat(admitted(ANN)).isEqualTo(10);
  }

  @Test
  void itRemembersOnlySoManyCallersAndABusyOneLongest() {
    admitted(ANN);
    for (int other = 0; other < 3 * RateLimiter.MAX_TRACKED; other++) {
      limiter.admit(Actor.of("a", "t" + other), 0);
      if (other % 1_000 == 0) {
        assertThat(refusal(ANN)).isNotNull();
      }
    }

    assertThat(limiter.tracked()).isEqualTo(2 * RateLimiter.MAX_TRACKED);
  }

  private long admitted(Actor actor) {
    return IntStream.range(0, 100).filter(attempt -> refusal(actor) == null).count();
  }

  private Problem refusal(Actor actor) {
    var refused = catchThrowableOfType(RefusedException.class, () -> limiter.admit(actor, 0));
    return refused == null ? null : refused.problem();
  }
}

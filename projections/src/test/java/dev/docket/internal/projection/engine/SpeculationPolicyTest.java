package dev.docket.internal.projection.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpeculationPolicyTest {
  private Instant now = Instant.EPOCH;
  private final SpeculationPolicy policy =
      new SpeculationPolicy(((InstantSource) () -> now).withZone(ZoneOffset.UTC));

  @Test
  void thePauseGrowsWithEachWrongGuessAndShrinksAfterAQuietMinute() {
    assertThat(Stream.of(true, true, true, true, true).map(this::secondsPausedBy))
        .containsExactly(1, 4, 16, 30, 30);
    now = now.plusSeconds(60);
    assertThat(secondsPausedBy(true)).isOne();
  }

  @Test
  void aSignThatCostNoCacheDoesNotLengthenThePause() {
    assertThat(Stream.of(false, false, false).map(this::secondsPausedBy)).containsExactly(1, 1, 1);
  }

  private int secondsPausedBy(boolean wrongGuess) {
    policy.beginBatch(wrongGuess);
    policy.backOff();
    int seconds = 0;
    for (; !policy.maySpeculate(); seconds++) {
      now = now.plusSeconds(1);
      policy.beginBatch(false);
    }
    return seconds;
  }
}

package dev.docket.internal.projection.receipt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.StreamId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentKeyFilterTest {
  private static final int GENERATION = RecentKeyFilter.GENERATION;
  private final RecentKeyFilter recent = new RecentKeyFilter();

  @Test
  void itHoldsAWholeGenerationAndForgetsWhatIsTwoOld() {
    assertThat(recent.mightContain(slot(0))).isFalse();
    IntStream.rangeClosed(0, 2 * GENERATION).forEach(n -> recent.add(slot(n)));
    assertThat(IntStream.range(0, GENERATION).filter(n -> recent.mightContain(slot(n))).count())
        .isZero();
    assertThat(
            IntStream.rangeClosed(GENERATION, 2 * GENERATION)
                .allMatch(n -> recent.mightContain(slot(n))))
        .isTrue();
  }

  private static ReceiptKey slot(int n) {
    return ReceiptKey.of(StreamId.of("actor", "t"), "key " + n);
  }
}

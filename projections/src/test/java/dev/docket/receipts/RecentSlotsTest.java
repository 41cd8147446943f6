package dev.docket.receipts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.log.StreamId;
import dev.docket.receipt.ReceiptSlot;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentSlotsTest {
  private static final int GENERATION = RecentSlots.GENERATION;
  private final RecentSlots recent = new RecentSlots();

  @Test
  void itHoldsAWholeGenerationAndForgetsWhatIsTwoOld() {
    assertThat(recent.mayHold(slot(0))).isFalse();
    IntStream.rangeClosed(0, 2 * GENERATION).forEach(n -> recent.add(slot(n)));
    assertThat(IntStream.range(0, GENERATION).filter(n -> recent.mayHold(slot(n))).count())
        .isZero();
    assertThat(
            IntStream.rangeClosed(GENERATION, 2 * GENERATION)
                .allMatch(n -> recent.mayHold(slot(n))))
        .isTrue();
  }

  private static ReceiptSlot slot(int n) {
    return ReceiptSlot.of(StreamId.of("actor", "t"), "key " + n);
  }
}

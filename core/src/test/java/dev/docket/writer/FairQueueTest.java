package dev.docket.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairQueueTest {
  private final FairQueue<String> queue = new FairQueue<>(8);

  @Test
  void oneTenantCannotFillIt() {
    assertThat(IntStream.range(0, 100).filter(n -> queue.offer("busy", "b")).count()).isEqualTo(4);
    assertThat(queue.offer("quiet", "q")).isTrue();
  }

  @Test
  void tenantsAreServedInTurnAndEachInOrder() throws InterruptedException {
    List.of("a1", "a2", "a3", "b1", "b2").forEach(item -> queue.offer(item.substring(0, 1), item));

    assertThat(queue.take(3)).containsExactly("a1", "b1", "a2");
    assertThat(queue.take(3)).containsExactly("b2", "a3");
  }

  @Test
  void onceClosedItDrainsAndTakesNoMore() throws InterruptedException {
    queue.offer("a", "a1");
    queue.close();

    assertThat(queue.offer("a", "a2")).isFalse();
    assertThat(queue.take(9)).containsExactly("a1");
    assertThat(queue.take(9)).isEmpty();
  }
}

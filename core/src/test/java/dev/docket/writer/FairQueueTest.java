package dev.docket.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairQueueTest {
  private final FairQueue<String> queue = new FairQueue<>(8, 1 << 20);

  @Test
  void oneTenantCannotFillIt() {
    assertThat(IntStream.range(0, 100).filter(n -> queue.offer("busy", "b", 0)).count())
        .isEqualTo(4);
    assertThat(queue.offer("quiet", "q", 0)).isTrue();
  }

  @Test
  void tenantsAreServedInTurnAndEachInOrder() throws InterruptedException {
    List.of("a1", "a2", "a3", "b1", "b2")
        .forEach(item -> queue.offer(item.substring(0, 1), item, 0));

    assertThat(queue.take(3, () -> false)).containsExactly("a1", "b1", "a2");
    assertThat(queue.take(3, () -> false)).containsExactly("b2", "a3");
  }

  @Test
  void onceClosedItDrainsAndTakesNoMore() throws InterruptedException {
    queue.offer("a", "a1", 0);
    queue.close();

    assertThat(queue.offer("a", "a2", 0)).isFalse();
    assertThat(queue.take(9, () -> false)).containsExactly("a1");
    assertThat(queue.take(9, () -> false)).isEmpty();
  }

  @Test
  void heavyItemsFillATenantsShareLongBeforeItsPlaces() throws InterruptedException {
    var queue = new FairQueue<String>(100, 1 << 20);
    assertThat(queue.offer("busy", "first", 2 << 20)).isTrue();
    assertThat(queue.offer("busy", "second", 100)).isFalse();
    assertThat(queue.offer("quiet", "heavy", 1 << 19)).isFalse();
    assertThat(queue.offer("quiet", "light", 100)).isTrue();
    assertThat(queue.take(10, () -> false)).containsExactly("first", "light");
    assertThat(queue.offer("busy", "second", 1 << 19)).isTrue();
  }
}

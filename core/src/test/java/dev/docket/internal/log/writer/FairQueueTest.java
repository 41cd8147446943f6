package dev.docket.internal.log.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairQueueTest {
  private FairQueue<Named> queue = new FairQueue<>(8, 1 << 20);

  /** Its tenant is its name's first letter. */
  private record Named(String name, long bytes) implements FairQueue.Item {
    @Override
    public String tenant() {
      return name.substring(0, 1);
    }
  }

  @Test
  void oneTenantCannotFillIt() {
    assertThat(IntStream.range(0, 100).filter(n -> offer("b" + n, 0)).count()).isEqualTo(4);
    assertThat(offer("q", 0)).isTrue();
  }

  @Test
  void tenantsThatCostTheSameAreServedInTurnAndEachInOrder() throws InterruptedException {
    offerAll("a1", "a2", "a3", "b1", "b2");

    assertThat(take(9)).containsExactly("a1", "b1", "a2", "b2", "a3");
  }

  @Test
  void tenantsGetEqualTimeWhateverTheirItemsCost() throws InterruptedException {
    Map<String, Long> cost = Map.of("a", 100L, "b", 1L);
    Map<String, Long> spent = new HashMap<>();
    offerAll("a0", "a1", "b0", "b1");
    for (int served = 0; served < 1_010; served++) {
      Named next = queue.take(1, () -> false).get(0);
      queue.charge(next, cost.get(next.tenant()));
      spent.merge(next.tenant(), cost.get(next.tenant()), Long::sum);
      queue.release(next);
      queue.offer(next);
    }

    assertThat(spent).isEqualTo(Map.of("a", 1_000L, "b", 1_000L));
  }

  @Test
  void aTenantKeepsItsDebtWhileIdleAndSavesNothingUp() throws InterruptedException {
    serve("a1", 1_000);
    serve("a2", 10);
    offerAll("a3", "b1", "b2");
    Named first = queue.take(1, () -> false).get(0);
    queue.charge(first, 20);

    assertThat(first.name()).isEqualTo("b1");
    assertThat(take(2)).containsExactly("a3", "b2");
  }

  @Test
  void onePauseDoesNotMakeATenantCostlyButCostlyItemsDo() throws InterruptedException {
    for (int served = 0; served < 50; served++) {
      serve("a1", 100_000);
    }
    serve("a2", 90_000_000);
    assertThat(expectedMillis("a3")).isEqualTo(5);

    serve("a3", 90_000_000);
    assertThat(expectedMillis("a4")).isEqualTo(10);

    serve("b1", 90_000_000);
    assertThat(expectedMillis("b2")).isEqualTo(90);
  }

  @Test
  void whatIsPutBackKeepsItsPlaceInItsTenantsLine() throws InterruptedException {
    offerAll("a1", "a2");
    queue.putBack(queue.take(1, () -> false).get(0));

    assertThat(take(9)).containsExactly("a1", "a2");
  }

  @Test
  void onceClosedItDrainsAndTakesNoMore() throws InterruptedException {
    offerAll("a1");
    queue.close();

    assertThat(offer("a2", 0)).isFalse();
    assertThat(take(9)).containsExactly("a1");
    assertThat(take(9)).isEmpty();
  }

  @Test
  void heavyItemsFillATenantsShareUntilTheyAreReleased() throws InterruptedException {
    queue = new FairQueue<>(100, 1 << 20);
    assertThat(offer("b-first", 2 << 20)).isTrue();
    assertThat(offer("b-second", 100)).isFalse();
    assertThat(offer("q-heavy", 1 << 19)).isFalse();
    assertThat(offer("q-light", 100)).isTrue();
    assertThat(take(10)).containsExactly("b-first", "q-light");
    assertThat(offer("b-second", 1 << 19)).isFalse();
    queue.taken().forEach(queue::release);
    assertThat(offer("b-second", 1 << 19)).isTrue();
  }

  private boolean offer(String name, long bytes) {
    return queue.offer(new Named(name, bytes));
  }

  private void offerAll(String... names) {
    List.of(names).forEach(name -> offer(name, 0));
  }

  private List<String> take(int limit) throws InterruptedException {
    return queue.take(limit, () -> false).stream().map(Named::name).toList();
  }

  private long expectedMillis(String name) throws InterruptedException {
    offerAll(name);
    Named item = queue.take(1, () -> false).get(0);
    long nanos = queue.expectedNanos(item);
    queue.release(item);
    return nanos / 1_000_000;
  }

  private void serve(String name, long nanos) throws InterruptedException {
    offerAll(name);
    Named item = queue.take(1, () -> false).get(0);
    queue.charge(item, nanos);
    queue.release(item);
  }
}

package dev.docket.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AggregateCacheTest {
  @Test
  void itHoldsNoMoreThanItsShareOfTheHeapHoweverFewTheEntries() {
    var cache = new AggregateCache(20_000);
    for (int key = 0; key < 100; key++) {
      cache.put(key, "aggregate");
      cache.weigh(key, Runtime.getRuntime().maxMemory() / 160);
    }
    assertThat(IntStream.range(0, 100).filter(cache::containsKey).count()).isBetween(1L, 10L);
  }

  @Test
  void lightEntriesAreBoundedInNumber() {
    var cache = new AggregateCache(3);
    IntStream.range(0, 100).forEach(key -> cache.put(key, "aggregate"));
    assertThat(IntStream.range(0, 100).filter(cache::containsKey)).hasSize(3);
  }
}

package dev.docket.internal.projection.instance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyFilterTest {

  private final NavigableSet<String> index = new TreeSet<>();
  private int pages;
  private final KeyFilter<String> filter =
      new KeyFilter<>(
          last -> {
            pages++;
            return index.tailSet(last.orElse(""), false).stream().limit(KeyFilter.PAGE).toList();
          },
          true);

  @Test
  void anIndexThatIsSeldomAskedIsNotRead() {
    IntStream.range(0, 10).forEach(read -> filter.onRead());

    assertThat(pages).isZero();
    assertThat(filter.excludes("any")).isFalse();
  }

  @Test
  void itNeverExcludesAKeyThatTheIndexGainedWhileItFilledOrGrew() {
    var random = new Random(1);
    IntStream.range(0, 1_500).forEach(n -> index.add("k" + random.nextInt()));
    int spared = 0;
    for (int n = 0; n < 20_000; n++) {
      String key = "k" + random.nextInt();
      if (filter.excludes(key)) {
        spared++;
      } else {
        filter.onRead();
      }
      index.add(key);
      if (filter.hasBegun()) {
        filter.add(key);
      }
      if (n % 500 == 0) {
        assertThat(index).noneMatch(filter::excludes);
      }
    }

    assertThat(index).noneMatch(filter::excludes);
    assertThat(spared).isGreaterThan(19_000);
  }
}

package dev.docket.internal.delivery;

import static dev.docket.internal.delivery.DeliveryFixture.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An older effect that is tried again must not undo a newer one. */
class OrderedDeliveryTest {
  private final Map<String, Outcome> failures = new ConcurrentHashMap<>();
  private final List<String> arrived = new CopyOnWriteArrayList<>();
  private final EffectAdapter ordered =
      new EffectAdapter() {
        @Override
        public String name() {
          return "realtime@1";
        }

        @Override
        public boolean isOrdered() {
          return true;
        }

        @Override
        public Outcome deliver(Delivery delivery) {
          String word = delivery.text("word").orElseThrow();
          if (!failures.containsKey(word)) {
            arrived.add(word);
          }
          return failures.getOrDefault(word, Outcome.delivered());
        }
      };

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void aRetryHoldsBackItsOwnInstanceUntilItEnds(DatabaseVendor vendor) {
    try (var fixture =
        new DeliveryFixture(TestDatabases.create(vendor), ordered)
            .deploy(DeliveryFixture.PROGRAM)) {
      List<String> words = IntStream.range(0, 40).mapToObj(n -> "a" + n).toList();
      failures.put("a0", Outcome.passing("BUSY", ""));
      failures.put("a1", Outcome.permanent("NO", ""));
      fixture.commit(job("create", "a"), job("create", "b"));
      words.forEach(word -> fixture.commit(job("announce", "a", "word", word)));
      fixture.commit(job("announce", "b", "word", "b0"));

      fixture.pass(Duration.ofMinutes(1));
      assertThat(arrived).containsExactly("b0");

      arrived.clear();
      failures.remove("a0");
      fixture.pass(Duration.ofMinutes(1));
      assertThat(arrived).isEqualTo(words.stream().filter(word -> !word.equals("a1")).toList());
    }
  }

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void aNodeWithASlowClockDoesNotOvertake(DatabaseVendor vendor) {
    try (var fixture =
        new DeliveryFixture(TestDatabases.create(vendor), ordered)
            .deploy(DeliveryFixture.PROGRAM)) {
      fixture.clock.set(DeliveryFixture.START.plusSeconds(2));
      fixture.commit(job("create", "a"), job("announce", "a", "word", "first"));
      fixture.clock.set(DeliveryFixture.START);
      fixture.commit(job("announce", "a", "word", "second"));

      fixture.pass(Duration.ofSeconds(1));
      fixture.pass(Duration.ofSeconds(1));

      assertThat(arrived).containsExactly("first", "second");
    }
  }
}

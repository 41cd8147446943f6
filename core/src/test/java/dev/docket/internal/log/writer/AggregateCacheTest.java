package dev.docket.internal.log.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.eventsourcing.NoSnapshotTriggerDefinition;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.inspection.AnnotatedAggregateMetaModelFactory;
import org.junit.jupiter.api.Test;

class AggregateCacheTest {
  static final class Sized implements Snapshottable {
    @AggregateIdentifier String stream;
    long bytes;

    @EventSourcingHandler
    void on(Long next) {
      bytes = next;
    }

    @Override
    public Object snapshot() {
      return bytes;
    }

    @Override
    public long heapBytes() {
      return bytes;
    }
  }

  private static final long HEAVY = Runtime.getRuntime().maxMemory() / 160;

  private AggregateCache cache = new AggregateCache(20_000);

  @Test
  void itHoldsNoMoreThanItsShareOfTheHeapHoweverFewTheEntries() {
    IntStream.range(0, 100).forEach(key -> add("s" + key, HEAVY));
    assertThat(held()).isBetween(1L, 10L);
  }

  @Test
  void itStaysWithinItsShareWhenOtherNodesMakeEntriesHeavy() {
    IntStream.range(0, 100).forEach(key -> add("s" + key, 1));
    IntStream.range(0, 100).forEach(key -> follow("s" + key, 1, HEAVY));
    assertThat(held()).isBetween(1L, 10L);
  }

  @Test
  void anAggregateTakesTheNextEventAndIsDroppedAtAGap() {
    var aggregate = add("s", 1);
    follow("s", 1, 7);
    assertThat(aggregate.version()).isOne();
    assertThat(aggregate.getAggregateRoot().bytes).isEqualTo(7);
    assertThat(cache.contains("s")).isTrue();
    follow("s", 3, 9);
    assertThat(cache.contains("s")).isFalse();
  }

  @Test
  void lightEntriesAreBoundedInNumber() {
    cache = new AggregateCache(3);
    IntStream.range(0, 100).forEach(key -> add("s" + key, 1));
    assertThat(held()).isEqualTo(3);
  }

  private long held() {
    return IntStream.range(0, 100).filter(key -> cache.contains("s" + key)).count();
  }

  private void follow(String stream, long sequence, long bytes) {
    cache.applyForeign(new GenericDomainEventMessage<>("sized", stream, sequence, bytes));
  }

  private EventSourcedAggregate<Sized> add(String stream, long bytes) {
    var root = new Sized();
    root.stream = stream;
    root.bytes = bytes;
    var aggregate =
        EventSourcedAggregate.reconstruct(
            root,
            AnnotatedAggregateMetaModelFactory.inspectAggregate(Sized.class),
            0,
            false,
            null,
            NoSnapshotTriggerDefinition.TRIGGER);
    cache.save(stream, aggregate);
    return aggregate;
  }
}

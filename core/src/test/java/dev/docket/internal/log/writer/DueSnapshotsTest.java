package dev.docket.internal.log.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericEventMessage;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.inspection.AnnotatedAggregateMetaModelFactory;
import org.junit.jupiter.api.Test;

class DueSnapshotsTest {
  static final class Small implements Snapshottable {
    @AggregateIdentifier String stream;

    @Override
    public Object snapshot() {
      return stream;
    }

    @Override
    public boolean prefersFreshSnapshot() {
      return stream.startsWith("small");
    }
  }

  private final DueSnapshots snapshots = new DueSnapshots();

  @Test
  void aChangeGetsItsSnapshotOnceEnoughOthersHaveFollowed() {
    snapshots.onSave(changed("small"));
    var other = changed("large");
    IntStream.range(1, DueSnapshots.MAX_AGE).forEach(n -> snapshots.onSave(other));
    assertThat(taken()).isEmpty();

    snapshots.onSave(other);

    assertThat(taken()).containsExactly("small");
    assertThat(taken()).isEmpty();
  }

  @Test
  void onlyOneThatPrefersItAndHasChangedGetsASnapshotAsItLeaves() {
    Stream.of("small", "large", "small, rolled back")
        .forEach(name -> snapshots.onSave(changed(name)));
    snapshots.remove("small, rolled back");

    Stream.of("small", "large", "small, rolled back", "small, unchanged")
        .forEach(snapshots::onEviction);

    assertThat(taken()).containsExactly("small");
  }

  private List<String> taken() {
    return snapshots.take().stream().map(DomainEventMessage::getAggregateIdentifier).toList();
  }

  private static EventSourcedAggregate<Small> changed(String stream) {
    var root = new Small();
    root.stream = stream;
    var counter = new DueSnapshots.EventCounter();
    counter.eventHandled(GenericEventMessage.asEventMessage("changed"));
    return EventSourcedAggregate.reconstruct(
        root,
        AnnotatedAggregateMetaModelFactory.inspectAggregate(Small.class),
        1,
        false,
        null,
        counter);
  }
}

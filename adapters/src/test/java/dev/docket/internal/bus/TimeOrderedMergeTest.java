package dev.docket.internal.bus;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.GapAwareTrackingToken;
import org.axonframework.eventhandling.GenericEventMessage;
import org.axonframework.eventhandling.GenericTrackedEventMessage;
import org.axonframework.eventhandling.GlobalSequenceTrackingToken;
import org.axonframework.eventhandling.MultiSourceTrackingToken;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;
import org.axonframework.messaging.GenericMessage;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The application's stream has reached its store's head, 2, and index 1 is still a gap. */
class TimeOrderedMergeTest {
  private static final TrackingToken HEAD = GapAwareTrackingToken.newInstance(2, List.of());

  private final QueueSource own = new QueueSource();
  private final QueueSource docket = new QueueSource();
  private final Storage storage = new Storage();
  private final TimeOrderedMerge merge =
      new TimeOrderedMerge(
          own,
          storage,
          docket,
          new SourceChanges(() -> {}, () -> "unchanged"),
          new MultiSourceTrackingToken(
              Map.of(
                  TimeOrderedMerge.OWN,
                  GapAwareTrackingToken.newInstance(2, List.of(1L)),
                  TimeOrderedMerge.DOCKET,
                  new GlobalSequenceTrackingToken(0))));

  @Test
  void docketsEventWaitsForAnEarlierOneThatCommittedIntoAGap() {
    var placed = event("placed", HEAD, 1);
    storage.unread.add(placed);
    docket.events.add(event("paid", new GlobalSequenceTrackingToken(1), 2));

    assertThat(drain()).isEmpty();

    own.events.add(placed);
    assertThat(drain()).containsExactly("placed", "paid");
  }

  @Test
  void anEmptyGapHoldsNothingBackAndIsReadOnce() {
    docket.events.add(event("paid", new GlobalSequenceTrackingToken(1), 1));
    docket.events.add(event("refunded", new GlobalSequenceTrackingToken(2), 2));

    assertThat(drain()).containsExactly("paid", "refunded");
    assertThat(storage.reads).isOne();
  }

  private List<Object> drain() {
    List<Object> payloads = new ArrayList<>();
    for (var next = merge.poll(); next.isPresent(); next = merge.poll()) {
      payloads.add(next.get().getPayload());
    }
    return payloads;
  }

  private static TrackedEventMessage<?> event(String payload, TrackingToken token, long second) {
    return new GenericTrackedEventMessage<>(
        token,
        new GenericEventMessage<>(
            new GenericMessage<>(payload), () -> Instant.ofEpochSecond(second)));
  }

  private static final class Storage extends InMemoryEventStorageEngine {
    final List<TrackedEventMessage<?>> unread = new ArrayList<>();
    int reads;

    @Override
    public Stream<? extends TrackedEventMessage<?>> readEvents(
        @Nullable TrackingToken after, boolean mayBlock) {
      reads++;
      return unread.stream();
    }
  }

  private static final class QueueSource
      implements StreamableMessageSource<TrackedEventMessage<?>> {
    final Queue<TrackedEventMessage<?>> events = new ArrayDeque<>();

    @Override
    public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
      return new SignalledStream() {
        @Override
        protected Optional<TrackedEventMessage<?>> poll() {
          return Optional.ofNullable(events.poll());
        }
      };
    }

    @Override
    public TrackingToken createHeadToken() {
      return HEAD;
    }
  }
}

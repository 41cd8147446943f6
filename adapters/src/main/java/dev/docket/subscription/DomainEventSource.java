package dev.docket.subscription;

import static java.util.Objects.requireNonNull;

import dev.docket.decision.Decision;
import dev.docket.effect.DomainEvent;
import dev.docket.format.Format;
import dev.docket.json.Json;
import dev.docket.log.LogEntry;
import dev.docket.log.Recorded;
import dev.docket.log.StreamId;
import dev.docket.readmodel.Snapshot;
import dev.docket.readmodel.Store;
import dev.docket.record.ActionJournal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventhandling.GenericTrackedDomainEventMessage;
import org.axonframework.eventhandling.GlobalSequenceTrackingToken;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Every durable domain event, in order, for an Axon streaming processor. A journal holds many, so a
 * token is the journal's position followed by the event's index: a processor that stops between two
 * goes on from there.
 */
public final class DomainEventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  private static final int INDEX_BITS = 24;
  private static final long LAST_INDEX = (1L << INDEX_BITS) - 1;
  private static final Set<String> JOURNALS = Format.CODEC.namesOf(List.of(ActionJournal.class));

  /** How much of the log one read looks through, so that it stays within a query's time. */
  private static final long POSITIONS_PER_READ = 10_000;

  private final Store store;
  private final DomainEventTypes types;

  public DomainEventSource(Store store, DomainEventTypes types) {
    this.store = store;
    this.types = types;
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    return new Follower(after == null ? LAST_INDEX : after.position().orElse(LAST_INDEX));
  }

  @Override
  public TrackingToken createHeadToken() {
    return token(store.read(Snapshot::position), LAST_INDEX);
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return token(store.read(snapshot -> snapshot.log().positionAt(time.minusNanos(1))), LAST_INDEX);
  }

  private static GlobalSequenceTrackingToken token(long position, long index) {
    return new GlobalSequenceTrackingToken(position << INDEX_BITS | index);
  }

  /**
   * Its aggregate is its instance, so Axon's default sequencing keeps one instance's events in
   * order.
   */
  private TrackedEventMessage<?> message(
      Recorded journal, int index, Decision.DomainEvent emitted) {
    String recordId = journal.stream().parts().get(0);
    Class<?> own = types.byName().get(emitted.name());
    Object payload =
        own == null
            ? new DomainEvent(
                journal.tenant(),
                recordId,
                journal.position(),
                emitted.name(),
                emitted.action(),
                emitted.id(),
                emitted.payload())
            : Json.MAPPER.treeToValue(emitted.payload(), own);
    GlobalSequenceTrackingToken token = token(journal.position(), index);
    return new GenericTrackedDomainEventMessage<>(
        token,
        new GenericDomainEventMessage<>(
            emitted.name(),
            StreamId.of("subject", journal.tenant(), emitted.id()).encode(),
            token.getGlobalIndex(),
            payload,
            Map.of(
                "tenant",
                journal.tenant(),
                "recordId",
                recordId,
                "action",
                emitted.action(),
                "id",
                emitted.id()),
            recordId + "/" + journal.sequence() + "/" + index,
            journal.time()));
  }

  private final class Follower implements BlockingStream<TrackedEventMessage<?>> {
    private final long start;

    /**
     * Made only at the head, so that an event that does not fit its class holds up none before it.
     */
    private final Deque<Supplier<TrackedEventMessage<?>>> waiting = new ArrayDeque<>();

    private @Nullable TrackedEventMessage<?> head;
    private long read;
    private volatile boolean closed;

    Follower(long start) {
      this.start = start;
      this.read = Math.max(0, (start >> INDEX_BITS) - 1);
    }

    @Override
    public Optional<TrackedEventMessage<?>> peek() {
      while (head == null && waiting.isEmpty() && !closed && read < store.tail().position()) {
        fetch();
      }
      if (head == null && !waiting.isEmpty()) {
        head = waiting.getFirst().get();
        waiting.removeFirst();
      }
      return Optional.ofNullable(head);
    }

    @Override
    public boolean hasNextAvailable(int timeout, TimeUnit unit) throws InterruptedException {
      long deadline = System.nanoTime() + unit.toNanos(timeout);
      while (peek().isEmpty()) {
        long leftNanos = deadline - System.nanoTime();
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (closed || leftNanos <= 0) {
          return false;
        }
        store.tail().awaitBeyond(read, Duration.ofNanos(leftNanos));
      }
      return true;
    }

    @Override
    public TrackedEventMessage<?> nextAvailable() throws InterruptedException {
      while (!hasNextAvailable(1, TimeUnit.SECONDS)) {
        if (closed) {
          throw new IllegalStateException("The stream is closed");
        }
      }
      TrackedEventMessage<?> next = requireNonNull(head);
      head = null;
      return next;
    }

    @Override
    public void close() {
      closed = true;
    }

    private void fetch() {
      long upTo = Math.min(store.tail().position(), read + POSITIONS_PER_READ);
      List<LogEntry> page = store.read(snapshot -> snapshot.log().page(read, upTo, JOURNALS));
      for (LogEntry entry : page) {
        Recorded journal = Format.CODEC.decode(entry);
        List<Decision.DomainEvent> events = ((ActionJournal) journal.payload()).events();
        IntStream.range(0, events.size())
            .filter(index -> token(entry.position(), index).getGlobalIndex() > start)
            .forEach(index -> waiting.add(() -> message(journal, index, events.get(index))));
        read = entry.position();
      }
      read = page.isEmpty() ? upTo : read;
    }
  }
}

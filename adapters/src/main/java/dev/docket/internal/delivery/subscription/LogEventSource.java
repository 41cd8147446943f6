package dev.docket.internal.delivery.subscription;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.LogStorageEngine;
import dev.docket.subscription.LogRewoundException;
import dev.docket.subscription.LogToken;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericTrackedDomainEventMessage;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Streams messages made from the durable log, in order, to an Axon streaming processor. One entry
 * may yield many messages, so a token's index holds the entry's position in its high bits and the
 * message's number in its low bits. A processor can therefore resume in the middle of an entry.
 */
public class LogEventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  /** How much of the log one read looks through, so that it stays within a query's time. */
  static final long POSITIONS_PER_READ = 10_000;

  private final ReadStore store;
  private final Set<String> types;
  private final int indexBits;
  private final EntryReader messages;

  /**
   * Creates a message from its token's index. It runs only when the message is next, so an event
   * that cannot be deserialized does not block earlier ones.
   */
  interface MessageFactory extends LongFunction<DomainEventMessage<?>> {}

  /** Finds the messages of one entry in a page. */
  interface EntryReader {
    List<MessageFactory> read(List<LogEntry> page, int index, LogReader log);
  }

  private record Fetched(LogEntry entry, List<MessageFactory> factories) {}

  private record Pending(LogToken token, MessageFactory factory) {}

  /** With no types it reads every entry. {@code indexBits} holds a message's number. */
  LogEventSource(ReadStore store, Set<String> types, int indexBits, EntryReader messages) {
    this.store = store;
    this.types = types;
    this.indexBits = indexBits;
    this.messages = messages;
  }

  /** Every entry, as the event that it stores. */
  public static LogEventSource ofAll(ReadStore store) {
    return new LogEventSource(
        store,
        Set.of(),
        0,
        (page, at, log) -> List.of(index -> LogStorageEngine.message(page.get(at))));
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    return new LogStream(after == null ? origin() : after);
  }

  @Override
  public TrackingToken createHeadToken() {
    return store.read(snapshot -> tokenAfter(snapshot, snapshot.position()));
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return store.read(
        snapshot -> tokenAfter(snapshot, snapshot.log().positionAt(time.minusNanos(1))));
  }

  private LogToken tokenAfter(ReadSnapshot snapshot, long position) {
    Optional<LogEntry> last = snapshot.log().at(position);
    return last.map(entry -> token(entry, indexBits, lastNumber())).orElseGet(this::origin);
  }

  private LogToken origin() {
    return new LogToken(lastNumber(), LogMark.ORIGIN.link(), 0);
  }

  static LogToken token(LogEntry entry, int indexBits, long number) {
    return new LogToken(
        entry.position() << indexBits | number,
        LogMark.of(entry.position(), entry.link()).link(),
        entry.timeMicros());
  }

  private long lastNumber() {
    return (1L << indexBits) - 1;
  }

  private final class LogStream implements BlockingStream<TrackedEventMessage<?>> {
    private final Deque<Pending> waiting = new ArrayDeque<>();
    private @Nullable TrackedEventMessage<?> head;

    /** The last token that the processor has been shown. */
    private TrackingToken last;

    /**
     * The timeline in which {@link #last} was checked against the log and later entries were read.
     */
    private long timeline = -1;

    private long read;
    private volatile boolean closed;
    private volatile Runnable unsubscribe = () -> {};

    LogStream(TrackingToken start) {
      last = start;
    }

    @Override
    public Optional<TrackedEventMessage<?>> peek() {
      while (head == null && !closed && mustFetch()) {
        store.read(this::fetch).forEach(this::enqueue);
      }
      if (head == null && !waiting.isEmpty()) {
        LogToken token = waiting.getFirst().token();
        head =
            new GenericTrackedDomainEventMessage<>(
                token, waiting.getFirst().factory().apply(token.getGlobalIndex()));
        waiting.removeFirst();
        last = token;
      }
      return Optional.ofNullable(head);
    }

    @Override
    public boolean hasNextAvailable(int timeout, TimeUnit unit) throws InterruptedException {
      long deadline = System.nanoTime() + unit.toNanos(timeout);
      for (LogTail.State seen = store.tail().state();
          peek().isEmpty();
          seen = store.tail().state()) {
        long leftNanos = deadline - System.nanoTime();
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (closed || leftNanos <= 0) {
          return false;
        }
        store.tail().awaitChange(seen, Duration.ofNanos(leftNanos));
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

    /** Without it, a pooled processor would look twice a second. */
    @Override
    public boolean setOnAvailableCallback(Runnable callback) {
      unsubscribe.run();
      unsubscribe = store.tail().onChange(callback);
      return true;
    }

    @Override
    public void close() {
      closed = true;
      unsubscribe.run();
    }

    private boolean mustFetch() {
      LogTail.State tail = store.tail().state();
      return tail.timeline() != timeline || (waiting.isEmpty() && read < tail.position());
    }

    /** After a rewind it reads on from the last token, unless that was lost too. */
    private List<Fetched> fetch(ReadSnapshot snapshot) {
      if (snapshot.timeline() != timeline) {
        waiting.clear();
        long position = lastIndex() >> indexBits;
        LogToken linked = last instanceof LogToken token ? token : null;
        if (!snapshot.holds(position, linked == null ? null : linked.getLink())) {
          throw new LogRewoundException(
              position, linked == null ? null : LogEntry.instant(linked.getTimeMicros() + 1));
        }
        read = Math.max(0, position - 1);
        timeline = snapshot.timeline();
      }
      long upTo = Math.min(snapshot.position(), read + POSITIONS_PER_READ);
      List<LogEntry> page = snapshot.log().page(read, upTo, types);
      read = page.isEmpty() ? upTo : read;
      return IntStream.range(0, page.size())
          .mapToObj(
              index -> new Fetched(page.get(index), messages.read(page, index, snapshot.log())))
          .toList();
    }

    private void enqueue(Fetched fetched) {
      LogEntry entry = fetched.entry();
      List<MessageFactory> factories = fetched.factories();
      for (int number = 0; number < factories.size(); number++) {
        LogToken token = token(entry, indexBits, number);
        if (token.getGlobalIndex() > lastIndex()) {
          waiting.add(new Pending(token, factories.get(number)));
        }
      }
      read = entry.position();
    }

    private long lastIndex() {
      return last.position().orElse(0);
    }
  }
}

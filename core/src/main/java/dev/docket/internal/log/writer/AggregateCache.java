package dev.docket.internal.log.writer;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.eventstore.DomainEventStream;
import org.jspecify.annotations.Nullable;

/**
 * The writer's aggregates, by stream, bounded both in number and in memory. It must be cleared
 * after a rollback, and be given the events that other nodes append.
 */
public final class AggregateCache {
  private final Map<String, WeightedEntry> entries;

  /**
   * Every entry counts for at least this much, which turns the bound on memory into a bound on
   * their number too.
   */
  private final int minEntryBytes;

  private final DueSnapshots snapshots = new DueSnapshots();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  private record WeightedEntry(
      EventSourcedAggregate<? extends Snapshottable> aggregate, int bytes) {}

  public AggregateCache(int capacity) {
    this(capacity, Runtime.getRuntime().maxMemory());
  }

  /** It takes a sixteenth of {@code heapBytes}, up to 1 GiB. */
  public AggregateCache(int capacity, long heapBytes) {
    long maxBytes = Math.min(1 << 30, heapBytes / 16);
    minEntryBytes = (int) Math.max(1, maxBytes / Math.max(1, capacity));
    entries =
        Caffeine.newBuilder()
            .maximumWeight(Math.min(maxBytes, (long) minEntryBytes * capacity))
            .<String, WeightedEntry>weigher((stream, entry) -> entry.bytes())
            .evictionListener(
                (stream, entry, cause) -> snapshots.onEviction(requireNonNull(stream)))
            .executor(Runnable::run)
            .build()
            .asMap();
  }

  public long hits() {
    return hits.sum();
  }

  public long misses() {
    return misses.sum();
  }

  /** The snapshots that have fallen due since this was last called. */
  public List<DomainEventMessage<?>> takeSnapshots() {
    return snapshots.take();
  }

  public boolean contains(String stream) {
    return entries.containsKey(stream);
  }

  @Nullable EventSourcedAggregate<? extends Snapshottable> find(String stream) {
    WeightedEntry entry = entries.get(stream);
    (entry == null ? misses : hits).increment();
    return entry == null ? null : entry.aggregate();
  }

  void save(String stream, EventSourcedAggregate<? extends Snapshottable> aggregate) {
    snapshots.onSave(aggregate);
    put(stream, aggregate);
  }

  /**
   * Applies another node's event to its aggregate, if that is cached. An aggregate that has missed
   * an event is dropped.
   */
  public void applyForeign(DomainEventMessage<?> event) {
    String stream = event.getAggregateIdentifier();
    WeightedEntry entry = entries.get(stream);
    if (entry == null || entry.aggregate().version() + 1 != event.getSequenceNumber()) {
      remove(stream);
    } else {
      entry.aggregate().initializeState(DomainEventStream.of(event));
      put(stream, entry.aggregate());
    }
  }

  void remove(String stream) {
    snapshots.remove(stream);
    entries.remove(stream);
  }

  public void clear() {
    entries.clear();
    snapshots.clear();
  }

  /** An aggregate changes in place, so its entry is replaced only if its weight has changed. */
  private void put(String stream, EventSourcedAggregate<? extends Snapshottable> aggregate) {
    long bytes = Math.max(minEntryBytes, aggregate.getAggregateRoot().heapBytes());
    var entry = new WeightedEntry(aggregate, (int) Math.min(Integer.MAX_VALUE, bytes));
    if (!entry.equals(entries.get(stream))) {
      entries.put(stream, entry);
    }
  }
}

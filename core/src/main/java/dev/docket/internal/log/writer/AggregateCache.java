package dev.docket.internal.log.writer;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;
import org.axonframework.common.Registration;
import org.axonframework.common.caching.Cache;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventsourcing.EventSourcedAggregate;
import org.axonframework.eventsourcing.eventstore.DomainEventStream;
import org.jspecify.annotations.Nullable;

/**
 * The writer's aggregates, by stream, bounded both in number and in memory. It must be cleared
 * after a rollback, and be given the events that other nodes append.
 */
public final class AggregateCache implements Cache {
  private final ConcurrentMap<Object, WeightedEntry> entries;

  /**
   * Every entry counts for at least this much, which turns the bound on memory into a bound on
   * their number too.
   */
  private final int minEntryBytes;

  private final DueSnapshots snapshots = new DueSnapshots();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  /**
   * Axon's cached value does not expose its aggregate, so the repository attaches the aggregate
   * after Axon has stored the value.
   */
  private record WeightedEntry(
      Object value,
      int bytes,
      @Nullable EventSourcedAggregate<? extends Snapshottable> aggregate) {}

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
            .<Object, WeightedEntry>weigher((key, entry) -> entry.bytes())
            .evictionListener((key, entry, cause) -> snapshots.onEviction(requireNonNull(key)))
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

  /** Completes the entry of an aggregate that has just been saved. */
  void onSave(EventSourcedAggregate<? extends Snapshottable> aggregate) {
    snapshots.onSave(aggregate);
    if (!attach(aggregate)) { // The cache did not admit it.
      snapshots.onEviction(aggregate.identifierAsString());
    }
  }

  private boolean attach(EventSourcedAggregate<? extends Snapshottable> aggregate) {
    long bytes = Math.max(minEntryBytes, aggregate.getAggregateRoot().heapBytes());
    return entries.computeIfPresent(
            aggregate.identifierAsString(),
            (same, entry) ->
                new WeightedEntry(
                    entry.value(), (int) Math.min(Integer.MAX_VALUE, bytes), aggregate))
        != null;
  }

  /**
   * Applies another node's event to its aggregate, if that is cached. An aggregate that has missed
   * an event is dropped.
   */
  public void applyForeign(DomainEventMessage<?> event) {
    WeightedEntry entry = entries.get(event.getAggregateIdentifier());
    var aggregate = entry == null ? null : entry.aggregate();
    if (aggregate == null || aggregate.version() + 1 != event.getSequenceNumber()) {
      remove(event.getAggregateIdentifier());
    } else {
      aggregate.initializeState(DomainEventStream.of(event));
      attach(aggregate);
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Axon's signature.
  public <K, V> @Nullable V get(K key) {
    WeightedEntry entry = entries.get(key);
    (entry == null ? misses : hits).increment();
    return entry == null ? null : (V) entry.value();
  }

  @Override
  public void put(Object key, Object value) {
    entries.put(key, new WeightedEntry(value, minEntryBytes, null));
  }

  @Override
  public boolean putIfAbsent(Object key, Object value) {
    return entries.putIfAbsent(key, new WeightedEntry(value, minEntryBytes, null)) == null;
  }

  @Override
  public boolean remove(Object key) {
    snapshots.remove(key);
    return entries.remove(key) != null;
  }

  @Override
  public void removeAll() {
    entries.clear();
    snapshots.clear();
  }

  @Override
  public boolean containsKey(Object key) {
    return entries.containsKey(key);
  }

  @Override
  public Registration registerCacheEntryListener(EntryListener listener) {
    throw new UnsupportedOperationException("Repositories do not listen to their cache");
  }
}

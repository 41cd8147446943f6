package dev.docket.writer;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;
import org.axonframework.common.Registration;
import org.axonframework.common.caching.Cache;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates by stream, bounded in number and in memory. Whatever rolls back, or another node
 * changes, must be removed from it.
 */
public final class AggregateCache implements Cache {
  private static final long MAX_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);

  private final ConcurrentMap<Object, Weighed> entries;

  /** What the lightest entry counts for, which is what bounds their number. */
  private final int leastBytes;

  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  private record Weighed(Object value, int bytes) {}

  public AggregateCache(int capacity) {
    leastBytes = (int) Math.max(1, MAX_BYTES / Math.max(1, capacity));
    entries =
        Caffeine.newBuilder()
            .maximumWeight(Math.min(MAX_BYTES, (long) leastBytes * capacity))
            .<Object, Weighed>weigher((key, entry) -> entry.bytes())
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

  /** Axon's entry hides its aggregate, so the repository says what it has just put in. */
  void weigh(Object key, long bytes) {
    if (bytes > leastBytes) {
      entries.computeIfPresent(
          key,
          (same, entry) -> new Weighed(entry.value(), (int) Math.min(Integer.MAX_VALUE, bytes)));
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Axon's signature.
  public <K, V> @Nullable V get(K key) {
    Weighed entry = entries.get(key);
    (entry == null ? misses : hits).increment();
    return entry == null ? null : (V) entry.value();
  }

  @Override
  public void put(Object key, Object value) {
    entries.put(key, new Weighed(value, leastBytes));
  }

  @Override
  public boolean putIfAbsent(Object key, Object value) {
    return entries.putIfAbsent(key, new Weighed(value, leastBytes)) == null;
  }

  @Override
  public boolean remove(Object key) {
    return entries.remove(key) != null;
  }

  @Override
  public void removeAll() {
    entries.clear();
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

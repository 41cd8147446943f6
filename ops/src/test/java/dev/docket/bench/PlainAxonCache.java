package dev.docket.bench;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import org.axonframework.common.Registration;
import org.axonframework.common.caching.Cache;

/** The peer's cache of aggregates, on Caffeine as Docket's is. */
final class PlainAxonCache implements Cache {
  private final Map<Object, Object> entries;

  PlainAxonCache(int capacity) {
    entries = Caffeine.newBuilder().maximumSize(capacity).executor(Runnable::run).build().asMap();
  }

  @Override
  @SuppressWarnings("unchecked")
  public <K, V> V get(K key) {
    return (V) entries.get(key);
  }

  @Override
  public void put(Object key, Object value) {
    entries.put(key, value);
  }

  @Override
  public boolean putIfAbsent(Object key, Object value) {
    return entries.putIfAbsent(key, value) == null;
  }

  @Override
  public boolean remove(Object key) {
    return entries.remove(key) != null;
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

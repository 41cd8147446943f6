package dev.docket.internal.support;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map of bounded size that evicts its least recently used entry. */
public final class LruMap<K, V> extends LinkedHashMap<K, V> {
  private final int capacity;

  public LruMap(int capacity) {
    super(16, 0.75f, true);
    this.capacity = capacity;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > capacity;
  }
}

package dev.docket.internal.projection.instance;

import dev.docket.internal.blueprint.model.Row;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** An LRU cache of rows as the tables hold them, and of ids that have no row. Not thread-safe. */
public final class RowCache {
  public static final int ENTRY_BYTES = 320;

  private final long maxBytes;
  private final Map<RowKey, Cached> entries = new LinkedHashMap<>(256, 0.75f, true);

  /** By entity. Raising an entity's generation evicts all its entries at once. */
  private final Map<String, Long> generations = new HashMap<>();

  private long bytes;
  private long admitted;

  private record Cached(Optional<Row> row, long generation, long bytes) {}

  public RowCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  public Optional<Row> get(RowKey key, Supplier<Optional<Row>> load) {
    Cached cached = entries.get(key);
    if (cached != null && cached.generation() == generation(key)) {
      return cached.row();
    }
    Optional<Row> row = load.get();
    put(key, row);
    return row;
  }

  /** The newest entry stays, however much it weighs. */
  public void put(RowKey key, Optional<Row> row) {
    long weight =
        ENTRY_BYTES
            + 2L * (key.tenant().length() + key.id().length())
            + row.map(Row::heapBytes).orElse(0L);
    Cached replaced = entries.put(key, new Cached(row, generation(key), weight));
    bytes += weight - (replaced == null ? 0 : replaced.bytes());
    admitted += replaced == null || replaced.generation() != generation(key) ? 1 : 0;
    Iterator<Cached> eldest = entries.values().iterator();
    while (bytes > maxBytes && entries.size() > 1) {
      bytes -= eldest.next().bytes();
      eldest.remove();
    }
  }

  /** Whether it knows the row, or that there is none. */
  boolean knows(RowKey key) {
    Cached cached = entries.get(key);
    return cached != null && cached.generation() == generation(key);
  }

  /** How many entries it has been given that it did not have. */
  long admitted() {
    return admitted;
  }

  long maxBytes() {
    return maxBytes;
  }

  /** The row, if it is here. */
  Optional<Row> peek(RowKey key) {
    Cached cached = entries.get(key);
    return cached != null && cached.generation() == generation(key)
        ? cached.row()
        : Optional.empty();
  }

  public void remove(RowKey key) {
    Cached removed = entries.remove(key);
    bytes -= removed == null ? 0 : removed.bytes();
  }

  void removeAll(String entity) {
    generations.merge(entity, 1L, Long::sum);
  }

  private long generation(RowKey key) {
    return generations.isEmpty() ? 0 : generations.getOrDefault(key.entity(), 0L);
  }
}

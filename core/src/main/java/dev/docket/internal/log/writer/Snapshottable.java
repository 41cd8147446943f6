package dev.docket.internal.log.writer;

import dev.docket.internal.json.Json;
import dev.docket.internal.json.JsonWeight;

/**
 * An aggregate that can give its whole state as one {@code @StoredAs} value, and restores itself by
 * handling that value as an event.
 */
public interface Snapshottable {
  Object snapshot();

  /**
   * Whether its snapshot is kept close to its last event, because it is small and there are more of
   * its kind than the cache holds.
   */
  default boolean prefersFreshSnapshot() {
    return false;
  }

  /** About how much memory it takes. The cache asks after every change. */
  default long heapBytes() {
    return JsonWeight.heapBytes(Json.tree(snapshot()));
  }
}

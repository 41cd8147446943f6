package dev.docket.writer;

import dev.docket.json.Json;
import dev.docket.json.Weight;

/**
 * An aggregate that can give its whole state as one {@code @StoredAs} value, and restores itself by
 * handling that value as an event.
 */
public interface Snapshotted {
  Object snapshot();

  /** About how much memory it takes. The cache asks after every change. */
  default long heapBytes() {
    return Weight.heapBytes(Json.tree(snapshot()));
  }
}

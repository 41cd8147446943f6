package dev.docket.internal.projection.engine;

import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.sql.BulkWrite;
import java.util.List;

/**
 * Applies events to one version of a read model, on one thread. After a rollback it must be
 * discarded, because its caches may hold rows that were never committed.
 */
public interface Projector {
  /**
   * Applies an event. Writes may be held until {@link #flush}, but the projector's own reads must
   * see them.
   */
  void apply(LoggedEvent event);

  /** Whether an event of one of its types can be passed over without being decoded. */
  default boolean ignores(LogEntry entry) {
    return false;
  }

  /** Is told of events that are about to be applied, and may read what they need in one go. */
  default void readAhead(List<LogEntry> entries) {}

  /** The total size of the long rows that it has replaced in its tables, or is about to. */
  default long longRowBytes() {
    return 0;
  }

  /** What a stored row adds to {@link #longRowBytes}. */
  static long bytesIfLong(Row row) {
    long bytes = row.heapBytes();
    return bytes < 64 << 10 ? 0 : bytes;
  }

  /**
   * Writes what is pending. {@link BulkWrite} writes may be sent only after every projector has
   * flushed.
   */
  void flush();

  /**
   * Whether what is pending must not wait for a later batch: it is much, or the database may refuse
   * it.
   */
  default boolean needsFlush() {
    return false;
  }

  /**
   * Updates or evicts cached rows for an event that another node has already applied. It must not
   * read the tables, which may hold later events too.
   */
  default void applyToCache(LoggedEvent event) {}
}

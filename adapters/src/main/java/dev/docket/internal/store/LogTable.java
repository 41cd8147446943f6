package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.store.PagedTable.Page;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One of the two tables that hold the log's entries, on one connection. */
sealed interface LogTable permits EventTable, BlockTable {
  /** The last position, or 0. */
  long head();

  Optional<byte[]> linkAt(long position);

  /** A page of the entries with {@code after < position <= upTo}, of these types or of all. */
  List<LogEntry> range(long after, long upTo, Set<String> types);

  /** A page of a stream's entries with {@code from <= sequence < to}. */
  Page<LogEntry> stream(String stream, long from, long to);

  List<Long> positions(String stream, String type);

  /** A position up to which the entries after {@code after} have about this size, or less. */
  long positionReaching(long after, long upTo, long bytes);

  /** Stores redacted copies in place of entries that are in this table, in order of position. */
  void replace(List<LogEntry> redacted);
}

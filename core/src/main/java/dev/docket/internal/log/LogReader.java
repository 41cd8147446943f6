package dev.docket.internal.log;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads the log as one transaction sees it. Every list is a page, in order: it may stop short of
 * its limit to bound memory, but is empty only at the end. Only {@link #at} and {@link #storedPage}
 * show the entries of a removed tenant.
 */
public interface LogReader {
  /** The most entries in any page. */
  int PAGE = 2_000;

  /** The last position, or 0. */
  long head();

  /** A position up to which every entry is known to be of format 1. */
  default long endOfFormat1() {
    return 0;
  }

  Optional<LogEntry> at(long position);

  /** Empty past the log's end. Position 0 has {@link LogMark#ORIGIN}. */
  Optional<LogMark> markAt(long position);

  /**
   * Entries with {@code after < position <= upTo}, of the given stored types, or of all if there
   * are none.
   */
  List<LogEntry> page(long after, long upTo, Set<String> types);

  /** As {@link #page}, with the entries that {@linkplain LogEntry#isRemoved have no payload}. */
  default List<LogEntry> storedPage(long after, long upTo, Set<String> types) {
    return page(after, upTo, types);
  }

  /** The last entry of a stream that format 1 did not have. */
  default Optional<LogEntry> last(String stream) {
    return entries(stream, 0).reduce((earlier, later) -> later);
  }

  /** A page of a stream's entries, from a sequence number on. */
  List<LogEntry> stream(String stream, long fromSequence, int limit);

  /** All of a stream's entries from a sequence number on. Each page is read when it is reached. */
  Stream<LogEntry> entries(String stream, long fromSequence);

  /**
   * The positions of a stream's entries of one type. The result is not paged, so use it only for
   * streams that stay short.
   */
  List<Long> positions(String stream, String type);

  /** Passes every entry that {@link #page} would return to the action, reading a page at a time. */
  default void forEach(long after, long upTo, Set<String> types, Consumer<LogEntry> action) {
    forEachPage(after, upTo, types, page -> page.forEach(action));
  }

  default void forEachPage(
      long after, long upTo, Set<String> types, Consumer<List<LogEntry>> action) {
    long position = after;
    while (position < upTo) {
      List<LogEntry> page = page(position, upTo, types);
      action.accept(page);
      position = page.isEmpty() ? upTo : page.get(page.size() - 1).position();
    }
  }

  /** All of a stream that stays short, such as an action record's. */
  default List<LogEntry> wholeStream(String stream) {
    return entries(stream, 0).toList();
  }

  /**
   * The position up to which one transaction may project the events after {@code after}, given
   * their size. It is {@code upTo} or less, extended to the end of its unit of work.
   */
  default long endOfStep(long after, long upTo) {
    return endOfUnit(upTo);
  }

  /** The position at which the unit of work that holds a position ends. */
  default long endOfUnit(long position) {
    return position + at(position).map(entry -> EventMetadata.of(entry).left()).orElse(0);
  }

  /** The last position at or before an instant, or 0. Times never fall along the log. */
  default long positionAt(Instant time) {
    long low = 0;
    long high = head();
    while (low < high) {
      long middle = (low + high + 1) / 2;
      if (at(middle).orElseThrow().time().isAfter(time)) {
        high = middle - 1;
      } else {
        low = middle;
      }
    }
    return low;
  }
}

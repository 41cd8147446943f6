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
 *
 * <p>A move leaves a gap in the positions, and gives a tenant positions that are not those of its
 * entries in the chain. So a position from a read model, a payload or a caller is looked up in
 * {@link #of}.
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

  /** The entry at a position or, where there is none, the last before it. */
  default Optional<LogEntry> lastUpTo(long position) {
    return at(Math.min(position, head()));
  }

  /** The position that follows one, past any gap. */
  default long nextAfter(long position) {
    return position + 1;
  }

  /** The end of a step over about this many entries, which is {@code upTo} at most. */
  default long advance(long after, long entries, long upTo) {
    return upTo - after <= entries ? upTo : Math.min(upTo, nextAfter(after) - 1 + entries);
  }

  /** The log with a tenant's own positions. Unless the tenant moved here, that is this one. */
  default LogReader of(String tenant) {
    return MovedTenantLog.of(this, tenant);
  }

  /** The log as it is stored. */
  default LogReader chain() {
    return this;
  }

  /** The position of {@link #arrived}, or 0. Earlier positions were given by other logs. */
  default long arrival() {
    return 0;
  }

  /** Present in the log {@link #of} a tenant that moved here. */
  default Optional<MoveEvent.Arrived> arrived() {
    return Optional.empty();
  }

  /** Tells this history from that of any other store. No move changes it. */
  default String firstLink() {
    return arrived()
        .map(MoveEvent.Arrived::firstLink)
        .orElseGet(() -> markAt(1).orElseThrow().link());
  }

  /** A tenant's copies in the last block whose first has its origin at or before a position. */
  default List<LogEntry> copiesAround(String tenant, long origin) {
    return List.of();
  }

  /** A tenant's copies in the block that follows {@link #copiesAround}. */
  default List<LogEntry> copiesAfter(String tenant, long origin) {
    return List.of();
  }

  /** A tenant's last copy whose origin is at or before a position. */
  default Optional<LogEntry> lastCopyUpTo(String tenant, long origin) {
    return copiesAround(tenant, origin).stream()
        .takeWhile(copy -> copy.original().position() <= origin)
        .reduce((earlier, later) -> later);
  }

  /** Where the chain holds the event that a tenant knows by a position. */
  default long placeOf(String tenant, long position) {
    return chain()
        .lastCopyUpTo(tenant, position)
        .filter(copy -> copy.original().position() == position)
        .map(LogEntry::position)
        .orElse(position);
  }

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
      if (lastUpTo(middle).filter(entry -> entry.time().isAfter(time)).isPresent()) {
        high = middle - 1;
      } else {
        low = middle;
      }
    }
    return lastUpTo(low).map(LogEntry::position).orElse(0L);
  }
}

package dev.docket.internal.store.removal;

import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the log from a position towards its start, in whole units of work. */
final class BackwardScan {
  private BackwardScan() {}

  /**
   * About a page of entries, removed ones too, that ends with the unit of work at a position. Empty
   * at the log's start.
   */
  static List<LogEntry> unitsUpTo(LogReader log, long position) {
    List<LogEntry> entries = new ArrayList<>();
    for (long last = position; last > 0; last = entries.get(0).position() - 1) {
      entries.addAll(0, pageUpTo(log, last));
      for (int i = 0; entries.get(0).position() > 1 && i < entries.size() - 1; i++) {
        if (EventMetadata.of(entries.get(i)).left() == 0) {
          return entries.subList(i + 1, entries.size());
        }
      }
    }
    return entries;
  }

  /** A page is limited by size, so the range shrinks until one reaches its end. */
  private static List<LogEntry> pageUpTo(LogReader log, long position) {
    long last = log.lastUpTo(position).orElseThrow().position();
    for (long length = Math.min(last, LogReader.PAGE); ; ) {
      List<LogEntry> page = log.storedPage(last - length, last, Set.of());
      if (page.get(page.size() - 1).position() == last) {
        return page;
      }
      length = Math.max(1, length / 2);
    }
  }
}

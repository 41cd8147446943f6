package dev.docket.internal.projection.engine;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.PendingRemoval;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Gives a projector the events with {@code after < position <= upTo}, and flushes it. */
record ProjectionPass(
    LogReader log, Set<String> types, Projector projector, Consumer<LoggedEvent> apply) {
  /**
   * H2 keeps a transaction's last 48 old rows in one page, in the heap, whatever their size. Short
   * events can change long rows, so the size of the events does not bound that page. It holds a row
   * four times, and a row holds a text in up to three forms.
   */
  private static final long LONG_ROW_BYTES_PER_STEP = 256 << 10;

  void whole(long after, long upTo) {
    withoutFlush(after, upTo);
    projector.flush();
  }

  void withoutFlush(long after, long upTo) {
    applyRange(after, upTo, Long.MAX_VALUE);
  }

  /** Applies what one transaction can hold, and returns the end of the last unit that it took. */
  long step(long after, long upTo) {
    long reached =
        applyRange(
            after, log.endOfStep(after, upTo), projector.longRowBytes() + LONG_ROW_BYTES_PER_STEP);
    projector.flush();
    return reached;
  }

  private long applyRange(long after, long upTo, long mostLongRowBytes) {
    long unitEnd = after;
    Predicate<LogEntry> beingRemoved = PendingRemoval.coveredIn(log);
    for (long position = after; position < upTo; ) {
      List<LogEntry> page = log.page(position, upTo, types);
      projector.readAhead(page);
      for (LogEntry entry : page) {
        if (entry.position() > unitEnd && projector.longRowBytes() > mostLongRowBytes) {
          return unitEnd;
        }
        if (!beingRemoved.test(entry) && !projector.ignores(entry)) {
          LoggedEvent event = LogFormat.CODEC.decode(entry);
          unitEnd = event.endOfStoredUnit();
          apply.accept(event);
        }
      }
      position = page.isEmpty() ? upTo : page.get(page.size() - 1).position();
    }
    return upTo;
  }
}

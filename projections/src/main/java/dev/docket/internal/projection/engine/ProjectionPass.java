package dev.docket.internal.projection.engine;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Gives a projector the events with {@code after < position <= upTo}, and flushes it. */
final class ProjectionPass {
  /**
   * H2 keeps a transaction's last 48 old rows in one page, in the heap, whatever their size. Short
   * events can change long rows, so the size of the events does not bound that page.
   */
  private static final long LONG_ROW_BYTES_PER_STEP = 4 << 20;

  private final LogReader log;
  private final Set<String> types;
  private final Projector projector;
  private final Consumer<LoggedEvent> apply;
  private long unitEnd;
  private boolean stopped;

  ProjectionPass(
      LogReader log, Set<String> types, Projector projector, Consumer<LoggedEvent> apply) {
    this.log = log;
    this.types = types;
    this.projector = projector;
    this.apply = apply;
  }

  void whole(long after, long upTo) {
    run(after, upTo, Long.MAX_VALUE);
  }

  /** Applies what one transaction can hold, and returns the end of the last unit that it took. */
  long step(long after, long upTo) {
    return run(
        after, log.endOfStep(after, upTo), projector.longRowBytes() + LONG_ROW_BYTES_PER_STEP);
  }

  private long run(long after, long upTo, long mostLongRowBytes) {
    log.forEachPage(after, upTo, types, page -> applyPage(page, mostLongRowBytes));
    projector.flush();
    return stopped ? unitEnd : upTo;
  }

  private void applyPage(List<LogEntry> page, long mostLongRowBytes) {
    if (stopped) {
      return;
    }
    projector.readAhead(page);
    for (LogEntry entry : page) {
      if (entry.position() > unitEnd && projector.longRowBytes() > mostLongRowBytes) {
        stopped = true;
        return;
      }
      if (!projector.ignores(entry)) {
        LoggedEvent event = LogFormat.CODEC.decode(entry);
        unitEnd = event.position() + event.metadata().left();
        apply.accept(event);
      }
    }
  }
}

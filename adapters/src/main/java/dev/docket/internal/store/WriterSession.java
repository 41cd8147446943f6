package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * The writer's view of the log: the stored events, and those of its batch that it has not yet sent
 * to the database.
 */
final class WriterSession {
  private static final int MAX_WAITING_BYTES = 4 << 20;

  private final WriterConnection connection;
  private final EventTable storedEvents;
  private final EventTable allEvents;
  private final SnapshotTable snapshots;
  private final List<LogEntry> waiting = new ArrayList<>();
  private long waitingBytes;
  private LogHead head = LogHead.ORIGIN;

  WriterSession(Database database) {
    connection = new WriterConnection(database);
    storedEvents = new EventTable(sql());
    allEvents = new EventTable(sql(), this::sendEntries);
    snapshots = new SnapshotTable(sql());
  }

  WriterConnection connection() {
    return connection;
  }

  DSLContext sql() {
    return connection.sql();
  }

  LogReader log() {
    return allEvents;
  }

  SnapshotTable snapshots() {
    return snapshots;
  }

  /** Sets the head, between batches. */
  void moveTo(LogHead next) {
    head = next;
  }

  /** The head, counting all of the batch's events. */
  LogHead head() {
    return head;
  }

  void add(LogEntry entry) {
    head = head.after(entry);
    waiting.add(entry);
    waitingBytes += entry.payload().length;
    if (waitingBytes > MAX_WAITING_BYTES) {
      sendEntries();
    }
  }

  /**
   * A page of a stream, including the batch's own events. Those stay buffered, so that loading an
   * aggregate does not split the batch's insert.
   */
  List<LogEntry> stream(String stream, long fromSequence) {
    List<LogEntry> page = storedEvents.stream(stream, fromSequence, LogReader.PAGE);
    return EventTable.isFullPage(page)
        ? page
        : Stream.concat(
                page.stream(),
                waiting.stream()
                    .filter(
                        entry -> entry.sequence() >= fromSequence && entry.stream().equals(stream)))
            .toList();
  }

  void flush() {
    sendEntries();
    snapshots.flush();
  }

  private void sendEntries() {
    storedEvents.insert(waiting);
    waiting.clear();
    waitingBytes = 0;
  }
}

package dev.docket.jdbc;

import dev.docket.log.LogEntry;
import dev.docket.log.LogReader;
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
  private final EventTable sent;
  private final EventTable all;
  private final SnapshotTable snapshots;
  private final List<LogEntry> waiting = new ArrayList<>();
  private long waitingBytes;
  private Head head = Head.ORIGIN;

  WriterSession(Database database) {
    connection = new WriterConnection(database);
    sent = new EventTable(sql());
    all = new EventTable(sql(), this::sendEntries);
    snapshots = new SnapshotTable(sql());
  }

  WriterConnection connection() {
    return connection;
  }

  DSLContext sql() {
    return connection.sql();
  }

  LogReader log() {
    return all;
  }

  SnapshotTable snapshots() {
    return snapshots;
  }

  /** Sets the head, between batches. */
  void moveTo(Head next) {
    head = next;
  }

  /** The head, counting all of the batch's events. */
  Head head() {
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
    List<LogEntry> page = sent.stream(stream, fromSequence, LogReader.PAGE);
    return EventTable.mayGoOn(page)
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
    sent.insert(waiting);
    waiting.clear();
    waitingBytes = 0;
  }
}

package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * The writer's connection, and what it has buffered for it. It is replaced as a whole after any
 * failure.
 *
 * @param lastSequences of each stream that the batch has appended to
 */
record WriterSession(
    WriterConnection connection,
    long cutover,
    JdbcLogAppender appender,
    SnapshotTable snapshots,
    Map<String, Long> lastSequences) {
  static WriterSession open(Database database) {
    var connection = new WriterConnection(database);
    return new WriterSession(
        connection,
        database.cutover(),
        new JdbcLogAppender(connection.sql(), database.cutover()),
        new SnapshotTable(connection.sql()),
        new HashMap<>());
  }

  DSLContext sql() {
    return connection.sql();
  }

  /** The head, counting all of the batch's events. */
  LogHead head() {
    return appender.head();
  }

  /** The log with the batch's events, which are inserted before each read. */
  LogReader log() {
    return new JdbcLogReader(sql(), cutover, appender::flush);
  }

  /**
   * A stream's entries, including the batch's own. Those stay buffered, so that loading an
   * aggregate does not split the batch's insert.
   */
  Stream<LogEntry> entries(String stream, long fromSequence) {
    return Stream.concat(
        new JdbcLogReader(sql(), cutover).entries(stream, fromSequence),
        appender.buffered(stream, fromSequence));
  }

  /** Guards a stream's sequence within the batch. The stream index guards it between batches. */
  void append(LogEntry entry) {
    Long last = lastSequences.put(entry.stream(), entry.sequence());
    if (last != null && entry.sequence() != last + 1) {
      throw new IllegalStateException(
          "The event at position " + entry.position() + " is not the next in its stream");
    }
    appender.append(entry);
  }

  /** Ends the batch. */
  void flush() {
    lastSequences.clear();
    appender.flush();
    snapshots.flush();
  }
}

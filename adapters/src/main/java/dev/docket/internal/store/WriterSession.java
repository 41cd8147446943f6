package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * The writer's connection, and what it has buffered for it. It is replaced as a whole after any
 * failure.
 */
record WriterSession(
    WriterConnection connection, JdbcLogAppender appender, SnapshotTable snapshots) {
  static WriterSession open(Database database) {
    var connection = new WriterConnection(database);
    return new WriterSession(
        connection, new JdbcLogAppender(connection.sql()), new SnapshotTable(connection.sql()));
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
    return new JdbcLogReader(sql(), appender::flush);
  }

  /**
   * A stream's entries, including the batch's own. Those stay buffered, so that loading an
   * aggregate does not split the batch's insert.
   */
  Stream<LogEntry> entries(String stream, long fromSequence) {
    return Stream.concat(
        new JdbcLogReader(sql()).entries(stream, fromSequence),
        appender.buffered(stream, fromSequence));
  }

  void flush() {
    appender.flush();
    snapshots.flush();
  }
}

package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * Buffers entries and inserts them in bulk, on one connection. No other class writes to the table
 * {@code docket_event}. The caller commits, and updates the head row in the same transaction.
 */
final class JdbcLogAppender {
  private static final int MAX_BUFFERED_BYTES = 4 << 20;
  private static final BulkWrite<LogEntry> INSERT =
      BulkWrite.insert(
          "docket_event",
          List.of(
              new ColumnBinding<>("position", SqlType.INTEGER, LogEntry::position),
              new ColumnBinding<>("stream", SqlType.TEXT, LogEntry::stream),
              new ColumnBinding<>("sequence", SqlType.INTEGER, LogEntry::sequence),
              new ColumnBinding<>("type", SqlType.TEXT, LogEntry::type),
              new ColumnBinding<>("revision", SqlType.INTEGER, entry -> (long) entry.revision()),
              new ColumnBinding<>("tenant", SqlType.TEXT, LogEntry::tenant),
              new ColumnBinding<>("time_us", SqlType.INTEGER, LogEntry::timeMicros),
              new ColumnBinding<>("metadata", SqlType.BYTES, LogEntry::metadata),
              new ColumnBinding<>("payload", SqlType.BYTES, LogEntry::payload),
              new ColumnBinding<>("link", SqlType.BYTES, LogEntry::link)));

  private final DSLContext sql;
  private final List<LogEntry> buffered = new ArrayList<>();
  private long bufferedBytes;
  private LogHead head = LogHead.ORIGIN;

  JdbcLogAppender(DSLContext sql) {
    this.sql = sql;
  }

  /** The head, counting every entry that has been appended. */
  LogHead head() {
    return head;
  }

  /** Sets the head that the next entry follows. */
  void moveTo(LogHead next) {
    head = next;
  }

  void append(LogEntry entry) {
    head = head.after(entry);
    buffered.add(entry);
    bufferedBytes += entry.payloadBytes();
    if (bufferedBytes > MAX_BUFFERED_BYTES) {
      flush();
    }
  }

  /** A stream's entries that have not been inserted yet, from a sequence number on. */
  Stream<LogEntry> buffered(String stream, long fromSequence) {
    return buffered.stream()
        .filter(entry -> entry.sequence() >= fromSequence && entry.stream().equals(stream));
  }

  void flush() {
    INSERT.write(sql, buffered);
    buffered.clear();
    bufferedBytes = 0;
  }
}

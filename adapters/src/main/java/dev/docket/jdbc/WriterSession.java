package dev.docket.jdbc;

import dev.docket.error.StoreUnavailableException;
import dev.docket.log.LogEntry;
import dev.docket.log.LogReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writer's connection, with the entries and snapshots that its batch has not yet sent. After
 * any failure it is closed, not reused.
 */
final class WriterSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WriterSession.class);
  private static final int MAX_WAITING_BYTES = 4 << 20;

  private final Connection connection;
  private final DSLContext sql;
  private final EventTable sent;
  private final EventTable all;
  private final SnapshotTable snapshots;
  private final List<LogEntry> waiting = new ArrayList<>();
  private long waitingBytes;

  WriterSession(Database database) {
    try {
      connection = database.dedicated(database.vendor().writerSetUp());
    } catch (SQLException failure) {
      throw new StoreUnavailableException("The writer cannot connect", failure);
    }
    sql = database.sql(connection);
    sent = new EventTable(sql);
    all = new EventTable(sql, this::sendEntries);
    snapshots = new SnapshotTable(sql);
  }

  DSLContext sql() {
    return sql;
  }

  LogReader log() {
    return all;
  }

  SnapshotTable snapshots() {
    return snapshots;
  }

  void add(LogEntry entry) {
    waiting.add(entry);
    waitingBytes += entry.payload().length;
    if (waitingBytes > MAX_WAITING_BYTES) {
      sendEntries();
    }
  }

  /**
   * A page of a stream, with the batch's own events, which stay waiting: loading an aggregate must
   * not split the batch's insert.
   */
  List<LogEntry> stream(String stream, long fromSequence) {
    List<LogEntry> page = sent.stream(stream, fromSequence, LogReader.PAGE);
    return page.isEmpty()
        ? waiting.stream()
            .filter(entry -> entry.sequence() >= fromSequence && entry.stream().equals(stream))
            .toList()
        : page;
  }

  void flush() {
    sendEntries();
    snapshots.flush();
  }

  void commit() {
    sql.connection(Connection::commit);
  }

  /** Rolls back whatever is open. */
  @Override
  public void close() {
    try (connection) {
      connection.rollback();
    } catch (SQLException failure) {
      LOG.debug("The writer's connection was already lost", failure);
    }
  }

  private void sendEntries() {
    sent.insert(waiting);
    waiting.clear();
    waitingBytes = 0;
  }
}

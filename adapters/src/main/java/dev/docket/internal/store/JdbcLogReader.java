package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/** Reads the log on one connection. No other class reads the table {@code docket_event}. */
final class JdbcLogReader implements LogReader {
  private static final String COLUMNS =
      "position, stream, sequence, type, revision, tenant, time_us, metadata, payload, link";
  private static final String SELECT =
      "select " + COLUMNS + " from docket_event where %s order by %s";

  /**
   * PostgreSQL's driver can limit a fetch only by rows, so this statement limits a page by bytes on
   * the server. Finding a payload's length does not read the payload.
   */
  private static final String SELECT_PAGE =
      "select "
          + COLUMNS
          + " from (select *, sum(octet_length(payload)) over (order by %2$s rows unbounded preceding)"
          + " as reach from docket_event where %1$s) e where reach - octet_length(payload) < %3$s order by %2$s";

  private static final int PAGE_BYTES = 4 << 20;
  private static final int STEP_BYTES = 8 << 20;

  private final DSLContext sql;
  private final Runnable beforeRead;

  JdbcLogReader(DSLContext sql) {
    this(sql, () -> {});
  }

  /** The writer uses {@code beforeRead} to insert its buffered entries, so that reads see them. */
  JdbcLogReader(DSLContext sql, Runnable beforeRead) {
    this.sql = sql;
    this.beforeRead = beforeRead;
  }

  /** The lowest position in the table, or 1 if it is empty. */
  long lowestPosition() {
    return queryLongs("select coalesce(min(position), 1) from docket_event").get(0);
  }

  @Override
  public long head() {
    return queryLongs("select max(position) from docket_event").get(0);
  }

  @Override
  public Optional<LogEntry> at(long position) {
    return select("position = ?", "position", position).stream().findFirst();
  }

  @Override
  public Optional<LogMark> markAt(long position) {
    if (position == 0) {
      return Optional.of(LogMark.ORIGIN);
    }
    beforeRead.run();
    return JdbcStatements.query(
            sql,
            "select link from docket_event where position = ?",
            row -> LogMark.of(position, row.getBytes(1)),
            position)
        .stream()
        .findFirst();
  }

  @Override
  public List<LogEntry> page(long after, long upTo, Set<String> types) {
    // A window of positions, which are gapless, keeps each statement short however rare the types
    // are.
    for (long from = after; from < upTo; from += PAGE) {
      long to = Math.min(upTo, from + PAGE);
      List<LogEntry> page =
          types.isEmpty()
              ? select("position > ? and position <= ?", "position", from, to)
              : select(
                  "position > ? and position <= ? and type = any(?)",
                  "position",
                  from,
                  to,
                  types.toArray(String[]::new));
      if (!page.isEmpty()) {
        return page;
      }
    }
    return List.of();
  }

  @Override
  public List<LogEntry> stream(String stream, long fromSequence, int limit) {
    return select(
        "stream = ? and sequence >= ? and sequence < ?",
        "stream, sequence",
        stream,
        fromSequence,
        fromSequence + Math.min(limit, PAGE));
  }

  @Override
  public Stream<LogEntry> entries(String stream, long fromSequence) {
    return Stream.iterate(
            stream(stream, fromSequence, PAGE),
            page -> !page.isEmpty(),
            page ->
                isFull(page)
                    ? stream(stream, page.get(page.size() - 1).sequence() + 1, PAGE)
                    : List.of())
        .flatMap(List::stream);
  }

  /** Whether a page reached its limit, so that more entries may follow. */
  private static boolean isFull(List<LogEntry> page) {
    return page.size() >= PAGE
        || page.stream().mapToLong(LogEntry::payloadBytes).sum() >= PAGE_BYTES;
  }

  @Override
  public List<Long> positions(String stream, String type) {
    return queryLongs(
        "select position from docket_event where stream = ? and type = ? order by stream, sequence",
        stream,
        type);
  }

  /**
   * On H2 a step is limited by the size of its events, because H2's undo log keeps every changed
   * row in the heap.
   */
  @Override
  public long endOfStep(long after, long upTo) {
    if (sql.family() != SQLDialect.H2) {
      return endOfUnit(upTo);
    }
    return endOfUnit(
        query(
            "select position, octet_length(payload) from docket_event where position > ? and position <= ? order by position",
            rows -> {
              long bytes = 0;
              while (rows.next()) {
                bytes += rows.getLong(2);
                if (bytes >= STEP_BYTES) {
                  return rows.getLong(1);
                }
              }
              return upTo;
            },
            after,
            upTo));
  }

  private List<Long> queryLongs(String statement, Object... parameters) {
    beforeRead.run();
    return JdbcStatements.query(sql, statement, row -> row.getLong(1), parameters);
  }

  private List<LogEntry> select(String condition, String order, Object... parameters) {
    return query(
        sql.family() == SQLDialect.H2
            ? SELECT.formatted(condition, order)
            : SELECT_PAGE.formatted(condition, order, PAGE_BYTES),
        JdbcLogReader::readPage,
        parameters);
  }

  private <T> T query(String statement, JdbcStatements.RowMapper<T> reader, Object... parameters) {
    beforeRead.run();
    return sql.connectionResult(
        connection -> {
          try (PreparedStatement select = connection.prepareStatement(statement)) {
            for (int i = 0; i < parameters.length; i++) {
              select.setObject(i + 1, parameters[i]);
            }
            try (ResultSet rows = streamed(connection, select)) {
              return reader.read(rows);
            }
          }
        });
  }

  /**
   * Runs a query lazily on H2, which would otherwise hold a whole window of large events in memory.
   * The switch is set on the session, because H2's SQL command for it drops every cached plan.
   */
  private ResultSet streamed(Connection connection, PreparedStatement select) throws SQLException {
    if (sql.family() != SQLDialect.H2) {
      return select.executeQuery();
    }
    var session = (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
    session.setLazyQueryExecution(true);
    try {
      return select.executeQuery();
    } finally {
      session.setLazyQueryExecution(false);
    }
  }

  private static List<LogEntry> readPage(ResultSet rows) throws SQLException {
    List<LogEntry> entries = new ArrayList<>();
    long bytes = 0;
    while (bytes < PAGE_BYTES && rows.next()) {
      var entry =
          new LogEntry(
              rows.getLong(1),
              rows.getString(2),
              rows.getLong(3),
              rows.getString(4),
              rows.getInt(5),
              rows.getString(6),
              rows.getLong(7),
              rows.getBytes(8),
              rows.getBytes(9),
              rows.getBytes(10));
      entries.add(entry);
      bytes += entry.payloadBytes();
    }
    return entries;
  }
}

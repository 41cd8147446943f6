package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.sql.PipelinedWrites;
import dev.docket.internal.store.PagedTable.Page;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * The table {@code docket_event}, in which format 1 stored a row for each entry. No row is added to
 * it. A redacted row has its original digest after the link, in the same column, because H2 copies
 * a whole table to add a column.
 */
record EventTable(DSLContext sql) implements LogTable {
  private static final int LINK_BYTES = HashChain.origin().length;
  private static final String NOT_REMOVED = " and octet_length(payload) > 0";
  private static final PagedTable<LogEntry> ROWS =
      new PagedTable<>(
          "docket_event",
          "position, stream, sequence, type, revision, tenant, time_us, metadata, payload, link",
          "octet_length(payload)",
          EventTable::read);

  @Override
  public long head() {
    return ROWS.lastPosition(sql);
  }

  /** The lowest position, or 1 if there is none. */
  long lowestPosition() {
    return JdbcStatements.query(
            sql, "select coalesce(min(position), 1) from docket_event", row -> row.getLong(1))
        .get(0);
  }

  @Override
  public Optional<byte[]> linkAt(long position) {
    return JdbcStatements.first(
        sql,
        "select link from docket_event where position = ?",
        row -> Arrays.copyOf(row.getBytes(1), LINK_BYTES),
        position);
  }

  @Override
  public List<LogEntry> range(long after, long upTo, Set<String> types) {
    String range = "position > ? and position <= ?";
    return (types.isEmpty()
            ? ROWS.select(sql, range, "position", after, upTo)
            : ROWS.select(
                sql,
                range + " and type = any(?)",
                "position",
                after,
                upTo,
                types.toArray(String[]::new)))
        .rows();
  }

  @Override
  public Page<LogEntry> stream(String stream, long from, long to) {
    return ROWS.select(
        sql,
        "stream = ? and sequence >= ? and sequence < ?" + NOT_REMOVED,
        "stream, sequence",
        stream,
        from,
        to);
  }

  @Override
  public List<Long> positions(String stream, String type) {
    return JdbcStatements.query(
        sql,
        "select position from docket_event where stream = ? and type = ?"
            + NOT_REMOVED
            + " order by stream, sequence",
        row -> row.getLong(1),
        stream,
        type);
  }

  @Override
  public long positionReaching(long after, long upTo, long bytes) {
    return ROWS.positionReaching(sql, after, upTo, bytes);
  }

  @Override
  public void replace(List<LogEntry> redacted) {
    JdbcStatements.batch(
        sql,
        "update docket_event set payload = ?, link = ? where position = ?",
        redacted,
        (update, entry) -> {
          byte[] digest = requireNonNull(entry.originalDigest());
          update.setBytes(1, entry.payload());
          update.setBytes(
              2, ByteBuffer.allocate(2 * LINK_BYTES).put(entry.link()).put(digest).array());
          update.setLong(3, entry.position());
        });
  }

  /** Fails the transaction if any of these streams began here, by inserting that row again. */
  void requireAbsent(List<String> streams) {
    if (!streams.isEmpty()) {
      PipelinedWrites.write(
          sql,
          "insert into docket_event select * from docket_event where stream = any(?) and sequence = 0"
              + NOT_REMOVED,
          (Object) streams.toArray(String[]::new));
    }
  }

  private static LogEntry read(ResultSet row) throws SQLException {
    byte[] link = row.getBytes(10);
    boolean redacted = link.length == 2 * LINK_BYTES;
    return new LogEntry(
        row.getLong(1),
        row.getString(2),
        row.getLong(3),
        row.getString(4),
        row.getInt(5),
        row.getString(6),
        row.getLong(7),
        row.getBytes(8),
        row.getBytes(9),
        redacted ? Arrays.copyOf(link, LINK_BYTES) : link,
        redacted ? Arrays.copyOfRange(link, LINK_BYTES, link.length) : null);
  }
}

package dev.docket.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code docket_stream}, which says in which blocks each stream has entries. It is
 * written with the blocks, so its primary key refuses a stream that begins twice, and a writer that
 * has missed a stream's latest entries.
 *
 * <p>A tenant's copies are also listed as if they were one stream, with their origins' positions as
 * sequence numbers.
 */
final class StreamIndex {
  static final String TABLE = "docket_stream";

  private static final String UNFINISHED = TABLE + "_unfinished";

  /** With its length byte, PostgreSQL stores this in 16 bytes and adds no padding. */
  private static final int KEY_BYTES = 15;

  private static final String RECORDS = StoredRecord.KIND + "/";

  /** A version 7 UUID starts with its time, as 12 hexadecimal digits with a hyphen after eight. */
  private static final int TIME_DIGITS = 12;

  private static final int DIGITS_BEFORE_HYPHEN = 8;

  private static final BulkWrite<Row> INSERT = insertInto(TABLE);

  /** The last row at or before a sequence, which may reach it, and those up to another. */
  private static final String POSITIONS =
      "select position from docket_stream where stream = ? and sequence < ? and sequence >= coalesce("
          + "(select max(sequence) from docket_stream where stream = ? and sequence > ? and sequence <= ?), ?)";

  /**
   * @param stream the {@link #key} of the stream's name
   * @param sequence of the stream's first entry in the block
   * @param position of the block
   */
  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
  record Row(byte[] stream, long sequence, long position) {}

  /** A condition on the rows of {@code docket_block}. */
  @SuppressWarnings("ArrayRecordComponent")
  record Lookup(String condition, Object... parameters) {}

  private StreamIndex() {}

  /** The rows for the entries of one block. Removed entries have none. */
  static List<Row> rowsOf(List<LogEntry> block) {
    long position = block.get(block.size() - 1).position();
    Set<String> seen = new HashSet<>();
    List<Row> rows = new ArrayList<>();
    for (LogEntry entry : block) {
      if (!entry.isRemoved() && seen.add(entry.stream())) {
        rows.add(new Row(key(entry.stream()), entry.sequence(), position));
      }
      if (!entry.isRemoved() && entry.isCopy() && seen.add(copiesOf(entry.tenant()))) {
        rows.add(new Row(key(copiesOf(entry.tenant())), entry.original().position(), position));
      }
    }
    return rows;
  }

  static void insert(DSLContext sql, List<Row> rows) {
    INSERT.write(sql, rows);
  }

  /**
   * Deletes the rows that a block no longer has, now that its newest entries of a tenant are
   * removed.
   */
  static void deleteAllBut(DSLContext sql, List<LogEntry> before, List<LogEntry> after) {
    Set<ByteBuffer> kept =
        rowsOf(after).stream()
            .map(row -> ByteBuffer.wrap(row.stream()))
            .collect(Collectors.toSet());
    JdbcStatements.batch(
        sql,
        "delete from docket_stream where stream = ? and sequence = ?",
        rowsOf(before).stream()
            .filter(row -> !kept.contains(ByteBuffer.wrap(row.stream())))
            .toList(),
        (delete, row) -> {
          delete.setBytes(1, row.stream());
          delete.setLong(2, row.sequence());
        });
  }

  static Optional<Long> lastBlockOf(DSLContext sql, String stream) {
    return JdbcStatements.first(
        sql,
        "select position from docket_stream where stream = ? order by stream desc, sequence desc limit 1",
        row -> row.getLong(1),
        (Object) key(stream));
  }

  /** Selects the blocks that may hold a stream's entries with {@code from <= sequence < to}. */
  static Lookup blocksOf(DSLContext sql, String stream, long from, long to) {
    byte[] key = key(stream);
    // An array leaves PostgreSQL no join to plan, whatever it believes about the tables' sizes.
    return new Lookup(
        sql.family() == SQLDialect.H2
            ? "position in (" + POSITIONS + ")"
            : "position = any(array(" + POSITIONS + "))",
        key,
        to,
        key,
        from - LogBlock.MAX_EVENTS,
        from,
        from);
  }

  /** Selects the last block whose first copy of a tenant has its origin at or before a position. */
  static Lookup copiesAround(String tenant, long origin) {
    return nearest("<= ? order by stream desc, sequence desc", tenant, origin);
  }

  /** Selects the block that follows {@link #copiesAround}. */
  static Lookup copiesAfter(String tenant, long origin) {
    return nearest("> ? order by stream, sequence", tenant, origin);
  }

  private static Lookup nearest(String bound, String tenant, long origin) {
    return new Lookup(
        "position = (select position from docket_stream where stream = ? and sequence "
            + bound
            + " limit 1)",
        key(copiesOf(tenant)),
        origin);
  }

  private static String copiesOf(String tenant) {
    return StreamId.of("copies", tenant).encode();
  }

  /** A page of rows in the order of their keys. */
  static List<Row> pageAfter(DSLContext sql, Row last) {
    return JdbcStatements.query(
        sql,
        "select stream, sequence, position from docket_stream where (stream, sequence) > (?, ?)"
            + " order by stream, sequence limit "
            + 10 * LogReader.PAGE,
        row -> new Row(row.getBytes(1), row.getLong(2), row.getLong(3)),
        last.stream(),
        last.sequence());
  }

  /**
   * Fills the index from the blocks if it is missing or was emptied, on a connection in
   * auto-commit. The table gets its name only when it is whole, and until then no node can append.
   */
  static void restore(DSLContext sql) {
    if (StoredLog.tables(sql).contains(TABLE)
        && sql.fetch(
                "select 1 where exists (select 1 from docket_block) and not exists (select 1 from docket_stream)")
            .isEmpty()) {
      return;
    }
    sql.execute("drop table if exists " + TABLE + ", " + UNFINISHED);
    sql.execute(
        "create table "
            + UNFINISHED
            + " (sequence bigint not null, position bigint not null, stream bytea not null, constraint docket_stream_key primary key (stream, sequence))");
    BulkWrite<Row> insert = insertInto(UNFINISHED);
    List<Row> rows = new ArrayList<>();
    new BlockTable(sql)
        .forEach(
            Long.MAX_VALUE,
            block -> {
              rows.addAll(rowsOf(block.unpack().entries()));
              if (rows.size() >= LogReader.PAGE) {
                insert.write(sql, rows);
                rows.clear();
              }
            });
    insert.write(sql, rows);
    sql.execute("alter table " + UNFINISHED + " rename to " + TABLE);
  }

  private static BulkWrite<Row> insertInto(String table) {
    return BulkWrite.insert(
        table,
        List.of(
            new ColumnBinding<>("stream", SqlType.BYTES, Row::stream),
            new ColumnBinding<>("sequence", SqlType.INTEGER, Row::sequence),
            new ColumnBinding<>("position", SqlType.INTEGER, Row::position)));
  }

  /**
   * The start of the name's SHA-256, with a first bit of 0. A record's key starts with a 1 and the
   * time in its id instead, so each new record's row goes at the end of the index.
   */
  static byte[] key(String stream) {
    byte[] key = Arrays.copyOf(Sha256.of(stream.getBytes(UTF_8)), KEY_BYTES);
    byte[] time = stream.startsWith(RECORDS) ? timeOf(stream, stream.lastIndexOf('/') + 1) : null;
    if (time == null) {
      key[0] &= Byte.MAX_VALUE;
    } else {
      System.arraycopy(time, 0, key, 0, time.length);
      key[0] |= Byte.MIN_VALUE;
    }
    return key;
  }

  /** Null unless the id starts as a UUID does. A caller may look for a record of any id. */
  private static byte @Nullable [] timeOf(String stream, int id) {
    int hyphen = id + DIGITS_BEFORE_HYPHEN;
    int end = id + TIME_DIGITS + 1;
    if (stream.length() < end || stream.charAt(hyphen) != '-') {
      return null;
    }
    String digits = stream.substring(id, hyphen) + stream.substring(hyphen + 1, end);
    return digits.chars().allMatch(HexFormat::isHexDigit) ? HexFormat.of().parseHex(digits) : null;
  }
}

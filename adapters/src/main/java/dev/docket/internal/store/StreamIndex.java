package dev.docket.internal.store;

import static java.util.Comparator.comparingLong;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The table {@code docket_stream}, which has every {@link StreamPosting}. It is written with the
 * blocks, so its primary key refuses a stream that begins twice. An instance's latest postings may
 * be in the tail, which the {@link StreamIndexWriter} keeps short. Any other stream has a row for
 * each.
 */
final class StreamIndex {
  static final String TABLE = "docket_stream";
  static final String DAMAGED =
      "The stream index differs from the log. Drop the table docket_stream, and Docket fills it when it starts.";

  private static final String UNFINISHED = TABLE + "_unfinished";
  private static final BulkWrite<IndexRow> INSERT = insertInto(TABLE);
  private static final String SELECT = "select " + IndexRow.COLUMNS + " from docket_stream where ";
  private static final String FIRST_FROM =
      SELECT + "stream = ? and sequence >= ? order by stream, sequence limit 1";
  private static final String LAST =
      "(" + SELECT + "stream = ? order by stream desc, sequence desc limit 1)";

  /** The rows between two sequences, and the next, into which earlier postings may be packed. */
  private static final String COVERING =
      SELECT + "stream = ? and sequence > ? and sequence < ? union all (" + FIRST_FROM + ")";

  /**
   * The tail's row of sequence 0 says where it starts. Without that, PostgreSQL would read through
   * the deleted rows of earlier tails.
   */
  private static final String TAIL =
      SELECT
          + "stream = ? and sequence >= (select position from docket_stream where stream = ? and sequence = 0)";

  /** The last row at or before a sequence, which may reach it, and those up to another. */
  private static final String POSITIONS =
      "select position from docket_stream where stream = ? and sequence < ? and sequence >= coalesce("
          + "(select max(sequence) from docket_stream where stream = ? and sequence > ? and sequence <= ?), ?)";

  /** A condition on the rows of {@code docket_block}. */
  @SuppressWarnings("ArrayRecordComponent")
  record Lookup(String condition, Object... parameters) {}

  private StreamIndex() {}

  static void insert(DSLContext sql, List<IndexRow> rows) {
    INSERT.write(sql, rows);
  }

  /** In the order of their blocks. */
  static List<StreamPosting> tail(DSLContext sql) {
    return rows(sql, TAIL + " order by stream, sequence", IndexRow.TAIL, IndexRow.TAIL).stream()
        .flatMap(row -> row.postings().stream())
        .toList();
  }

  /**
   * Deletes the postings that a block no longer has, now that its newest entries of a tenant are
   * removed. None may be in the tail.
   */
  static void deleteAllBut(DSLContext sql, List<LogEntry> before, List<LogEntry> after) {
    Set<StreamKey> kept =
        StreamPosting.of(after).stream().map(StreamPosting::stream).collect(Collectors.toSet());
    List<IndexRow> holders = new ArrayList<>();
    List<IndexRow> remainders = new ArrayList<>();
    for (StreamPosting gone : StreamPosting.of(before)) {
      if (!kept.contains(gone.stream())) {
        IndexRow holder = holderOf(sql, gone);
        List<StreamPosting> others =
            holder.postings().stream().filter(one -> !one.equals(gone)).toList();
        holders.add(holder);
        if (!others.isEmpty()) {
          remainders.add(IndexRow.merging(others));
        }
      }
    }
    JdbcStatements.batch(
        sql,
        "delete from docket_stream where stream = ? and sequence = ?",
        holders,
        (delete, row) -> {
          delete.setBytes(1, row.stream());
          delete.setLong(2, row.sequence());
        });
    insert(sql, remainders);
  }

  private static IndexRow holderOf(DSLContext sql, StreamPosting posting) {
    List<IndexRow> found =
        posting.stream().isOfInstance() && posting.sequence() > 0
            ? rows(sql, FIRST_FROM, posting.stream().bytes(), posting.sequence())
            : List.of();
    return found.isEmpty() ? IndexRow.of(posting) : found.get(0);
  }

  static Optional<Long> lastBlockOf(DSLContext sql, String stream) {
    var key = StreamKey.of(stream);
    return postings(sql, key, LAST, (Object) key.bytes()).stream()
        .map(StreamPosting::position)
        .reduce((earlier, later) -> later);
  }

  /** Selects the blocks that may hold a stream's entries with {@code from <= sequence < to}. */
  static Lookup blocksOf(DSLContext sql, String stream, long from, long to) {
    var key = StreamKey.of(stream);
    long below = from - LogBlock.MAX_EVENTS;
    if (key.isOfInstance() && to > 1) {
      return blocksAmong(
          postings(sql, key, COVERING, key.bytes(), below, to, key.bytes(), to), from, to);
    }
    // An array leaves PostgreSQL no join to plan, whatever it believes about the tables' sizes.
    return new Lookup(
        sql.family() == SQLDialect.H2
            ? "position in (" + POSITIONS + ")"
            : "position = any(array(" + POSITIONS + "))",
        key.bytes(),
        to,
        key.bytes(),
        below,
        from,
        from);
  }

  private static Lookup blocksAmong(List<StreamPosting> postings, long from, long to) {
    long reaching = postings.stream().filter(posting -> posting.sequence() <= from).count();
    Long[] blocks =
        postings.stream()
            .skip(Math.max(0, reaching - 1))
            .filter(posting -> posting.sequence() < to)
            .map(StreamPosting::position)
            .toArray(Long[]::new);
    return new Lookup("position = any(?)", (Object) blocks);
  }

  /**
   * A stream's postings in the rows that a query selects and in the tail, in order. One statement
   * reads both, so it misses none that a merge is moving.
   */
  private static List<StreamPosting> postings(
      DSLContext sql, StreamKey key, String query, Object... parameters) {
    List<Object> values = new ArrayList<>(List.of(parameters));
    String statement = query;
    if (key.isOfInstance()) {
      statement += " union all " + TAIL;
      values.addAll(List.of(IndexRow.TAIL, IndexRow.TAIL));
      if (sql.family() != SQLDialect.H2) { // H2 searches only text, and runs in this process.
        statement += " and position(? in packed) > 0";
        values.add(key.bytes());
      }
    }
    return rows(sql, statement, values.toArray()).stream()
        .filter(row -> row.mayHold(key))
        .flatMap(row -> row.postings().stream())
        .filter(posting -> posting.stream().equals(key))
        .sorted(comparingLong(StreamPosting::sequence))
        .toList();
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
        StreamKey.of(StreamPosting.copiesOf(tenant)).bytes(),
        origin);
  }

  /** A page of rows in the order of their keys, in which the tail comes first. */
  static List<IndexRow> pageAfter(DSLContext sql, IndexRow last) {
    return rows(
        sql,
        SELECT + "(stream, sequence) > (?, ?) order by stream, sequence limit " + LogReader.PAGE,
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
            + " (sequence bigint not null, position bigint not null, stream bytea not null, packed bytea,"
            + " constraint docket_stream_key primary key (stream, sequence))");
    BulkWrite<IndexRow> insert = insertInto(UNFINISHED);
    List<IndexRow> rows = new ArrayList<>();
    new BlockTable(sql)
        .forEach(
            Long.MAX_VALUE,
            block -> {
              StreamPosting.of(block.unpack().entries()).stream()
                  .map(IndexRow::of)
                  .forEach(rows::add);
              if (rows.size() >= LogReader.PAGE) {
                insert.write(sql, rows);
                rows.clear();
              }
            });
    insert.write(sql, rows);
    if (new BlockTable(sql).head() > 0) {
      LogHead.beginEpoch(sql); // A writer that is idle meanwhile remembers the old tail.
    }
    sql.execute("alter table " + UNFINISHED + " rename to " + TABLE);
  }

  private static BulkWrite<IndexRow> insertInto(String table) {
    return BulkWrite.insert(
        table,
        List.of(
            SqlType.BYTES.column("stream", IndexRow::stream),
            SqlType.INTEGER.column("sequence", IndexRow::sequence),
            SqlType.INTEGER.column("position", IndexRow::position),
            SqlType.BYTES.column("packed", IndexRow::packed)));
  }

  private static List<IndexRow> rows(DSLContext sql, String query, Object... parameters) {
    return JdbcStatements.query(sql, query, IndexRow::read, parameters);
  }
}

package dev.docket.internal.store;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.store.PagedTable.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** The table {@code docket_block}, which has a row for each {@link LogBlock}. */
final class BlockTable implements LogTable {
  private static final PagedTable<LogBlock> ROWS =
      new PagedTable<>(
          "docket_block",
          "position, events, types, link, size, data",
          "size",
          row ->
              new LogBlock(
                  row.getLong(1),
                  row.getInt(2),
                  row.getString(3),
                  row.getBytes(4),
                  row.getInt(5),
                  row.getBytes(6)));

  private static final BulkWrite<LogBlock> INSERT =
      BulkWrite.insert(
          "docket_block",
          List.of(
              new ColumnBinding<>("position", SqlType.INTEGER, LogBlock::position),
              new ColumnBinding<>("events", SqlType.INTEGER, block -> (long) block.events()),
              new ColumnBinding<>("types", SqlType.TEXT, LogBlock::types),
              new ColumnBinding<>("link", SqlType.BYTES, LogBlock::link),
              new ColumnBinding<>("size", SqlType.INTEGER, block -> (long) block.size()),
              new ColumnBinding<>("data", SqlType.BYTES, LogBlock::data)));

  private final DSLContext sql;
  private final boolean unchanging;
  private @Nullable LogBlock lastRead;

  /** A block's columns without its data. */
  private record Summary(long position, int events, String types) {}

  BlockTable(DSLContext sql) {
    this(sql, false);
  }

  private BlockTable(DSLContext sql, boolean unchanging) {
    this.sql = sql;
    this.unchanging = unchanging;
  }

  /** It does not fetch its last block again, in which a record's reads mostly stay. */
  static BlockTable ofSnapshot(DSLContext sql) {
    return new BlockTable(sql, true);
  }

  void insert(List<LogBlock> blocks) {
    INSERT.write(sql, blocks);
  }

  @Override
  public long head() {
    return ROWS.lastPosition(sql);
  }

  /** Most links that are asked for end a batch, and so a block, which then need not be read. */
  @Override
  public Optional<byte[]> linkAt(long position) {
    return JdbcStatements.first(
            sql,
            "select link from docket_block where position = ?",
            row -> row.getBytes(1),
            position)
        .or(() -> range(position - 1, position, Set.of()).stream().map(LogEntry::link).findFirst());
  }

  @Override
  public List<LogEntry> range(long after, long upTo, Set<String> types) {
    return entries(
        overlapping(after, upTo, types),
        entry ->
            entry.position() > after
                && entry.position() <= upTo
                && (types.isEmpty() || types.contains(entry.type())));
  }

  /** The position of the last block that ends at or before one, or 0. */
  long lastUpTo(long position) {
    return JdbcStatements.first(
            sql,
            "select position from docket_block where position <= ? order by position desc limit 1",
            row -> row.getLong(1),
            position)
        .orElse(0L);
  }

  /** The first position of the first block that ends after one, or 0. */
  long startAfter(long position) {
    return JdbcStatements.first(
            sql,
            "select position - events + 1 from docket_block where position > ? order by position limit 1",
            row -> row.getLong(1),
            position)
        .orElse(0L);
  }

  /** A tenant's copies in the blocks that a lookup finds. */
  List<LogEntry> copies(String tenant, StreamIndex.Lookup lookup) {
    return entries(
        ROWS.select(sql, lookup.condition(), "position", lookup.parameters()).rows(),
        entry -> entry.isCopy() && entry.tenant().equals(tenant));
  }

  Optional<LogBlock> holding(long position) {
    return overlapping(position - 1, position, Set.of()).stream().findFirst();
  }

  /** Passes every block up to a position to the action, in order. */
  void forEach(long upTo, Consumer<LogBlock> action) {
    for (List<LogBlock> page = pageAfter(Long.MIN_VALUE, upTo);
        !page.isEmpty();
        page = pageAfter(page.get(page.size() - 1).position(), upTo)) {
      page.forEach(action);
    }
  }

  @Override
  public Page<LogEntry> stream(String stream, long from, long to) {
    StreamIndex.Lookup lookup = StreamIndex.blocksOf(sql, stream, from, to);
    Page<LogBlock> blocks = ROWS.select(sql, lookup.condition(), "position", lookup.parameters());
    return new Page<>(
        entries(
            blocks.rows(),
            entry ->
                entry.sequence() >= from
                    && entry.sequence() < to
                    && entry.stream().equals(stream)
                    && !entry.isRemoved()),
        blocks.full());
  }

  Optional<LogEntry> last(String stream) {
    return StreamIndex.lastBlockOf(sql, stream).flatMap(this::holding).stream()
        .flatMap(block -> BlockCache.entries(block).stream())
        .filter(entry -> entry.stream().equals(stream))
        .reduce((earlier, later) -> later);
  }

  /** A block of one entry, as each of a deployment's is, need not be read. */
  @Override
  public List<Long> positions(String stream, String type) {
    StreamIndex.Lookup lookup = StreamIndex.blocksOf(sql, stream, 0, Long.MAX_VALUE);
    return JdbcStatements.query(
            sql,
            "select position, events, types from docket_block where "
                + lookup.condition()
                + " order by position",
            row -> new Summary(row.getLong(1), row.getInt(2), row.getString(3)),
            lookup.parameters())
        .stream()
        .flatMap(
            block ->
                block.events() == 1
                    ? Stream.of(block.position()).filter(only -> block.types().equals(type))
                    : range(block.position() - block.events(), block.position(), Set.of(type))
                        .stream()
                        .filter(entry -> entry.stream().equals(stream))
                        .map(LogEntry::position))
        .toList();
  }

  @Override
  public long positionReaching(long after, long upTo, long bytes) {
    return ROWS.positionReaching(sql, after, upTo, bytes);
  }

  @Override
  public void replace(List<LogEntry> redacted) {
    for (int next = 0; next < redacted.size(); ) {
      LogBlock block = holding(redacted.get(next).position()).orElseThrow();
      LogBlock.Contents contents = block.unpack();
      List<LogEntry> entries = new ArrayList<>(contents.entries());
      for (; next < redacted.size() && redacted.get(next).position() <= block.position(); next++) {
        LogEntry copy = redacted.get(next);
        entries.set(Math.toIntExact(copy.position() - block.firstPosition()), copy);
      }
      JdbcStatements.batch(
          sql,
          "update docket_block set size = ?, data = ? where position = ?",
          List.of(LogBlock.pack(contents.previousLink(), entries)),
          (update, packed) -> {
            update.setInt(1, packed.size());
            update.setBytes(2, packed.data());
            update.setLong(3, packed.position());
          });
      if (redacted.get(next - 1).isRemoved()) {
        StreamIndex.deleteAllBut(sql, contents.entries(), entries);
      }
    }
  }

  /** A page of the blocks with positions in {@code (after, upTo]} that may hold these types. */
  private List<LogBlock> overlapping(long after, long upTo, Set<String> types) {
    LogBlock known = lastRead;
    if (known != null && known.firstPosition() <= after + 1 && upTo <= known.position()) {
      return List.of(known);
    }
    List<Object> parameters = new ArrayList<>(List.of(after, upTo + LogBlock.MAX_EVENTS, upTo));
    types.forEach(type -> parameters.add("%" + type + "%"));
    String ofTypes =
        types.isEmpty()
            ? ""
            : types.stream().map(type -> "types like ?").collect(joining(" or ", " and (", ")"));
    return ROWS.select(
            sql,
            "position > ? and position < ? and position - events < ?" + ofTypes,
            "position",
            parameters.toArray())
        .rows();
  }

  /** It starts at the next block that there is, so it passes over gaps. */
  private List<LogBlock> pageAfter(long after, long upTo) {
    return JdbcStatements.first(
            sql,
            "select position from docket_block where position > ? and position <= ? order by position limit 1",
            row -> row.getLong(1),
            after,
            upTo)
        .map(
            first ->
                ROWS.select(
                        sql,
                        "position >= ? and position <= ?",
                        "position",
                        first,
                        Math.min(upTo, first + LogReader.PAGE))
                    .rows())
        .orElse(List.of());
  }

  private List<LogEntry> entries(List<LogBlock> blocks, Predicate<LogEntry> wanted) {
    if (unchanging && !blocks.isEmpty()) {
      lastRead = blocks.get(blocks.size() - 1);
    }
    return blocks.stream()
        .flatMap(block -> BlockCache.entries(block).stream())
        .filter(wanted)
        .toList();
  }
}

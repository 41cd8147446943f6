package dev.docket.internal.store;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.store.PagedTable.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * Reads the log on one connection: from format 1's rows up to the cutover, and from blocks after
 * it.
 */
final class JdbcLogReader implements LogReader {
  /** The cutover of a store on which only format 1 has started, which has no table of blocks. */
  static final long NOT_UPGRADED = Long.MAX_VALUE;

  private static final int STEP_BYTES = 8 << 20;

  private final DSLContext sql;
  private final long cutover;
  private final Runnable beforeRead;
  private final BlockTable blocks;

  JdbcLogReader(DSLContext sql, long cutover) {
    this(sql, cutover, () -> {});
  }

  /** The writer uses {@code beforeRead} to insert its buffered entries, so that reads see them. */
  JdbcLogReader(DSLContext sql, long cutover, Runnable beforeRead) {
    this(sql, cutover, beforeRead, new BlockTable(sql));
  }

  private JdbcLogReader(DSLContext sql, long cutover, Runnable beforeRead, BlockTable blocks) {
    this.blocks = blocks;
    this.sql = sql;
    this.cutover = cutover;
    this.beforeRead = beforeRead;
  }

  /** For one transaction that sees no change to the log. */
  static JdbcLogReader ofSnapshot(DSLContext sql, long cutover) {
    return new JdbcLogReader(sql, cutover, () -> {}, BlockTable.ofSnapshot(sql));
  }

  /** The last position that format 1 stored, or 0. It never changes once a store is upgraded. */
  static long findCutover(DSLContext sql) {
    return StoredLog.tables(sql).containsAll(List.of("docket_event", "docket_block"))
        ? new EventTable(sql).head()
        : NOT_UPGRADED;
  }

  @Override
  public long head() {
    return tables().stream().mapToLong(LogTable::head).max().orElseThrow();
  }

  @Override
  public long endOfFormat1() {
    return cutover == NOT_UPGRADED ? head() : cutover;
  }

  @Override
  public Optional<LogEntry> at(long position) {
    return tableAt(position).range(position - 1, position, Set.of()).stream().findFirst();
  }

  @Override
  public Optional<LogEntry> lastUpTo(long position) {
    return at(position)
        .or(
            () ->
                position <= cutover
                    ? Optional.empty()
                    : at(Math.max(cutover, blocks().lastUpTo(position))));
  }

  @Override
  public long nextAfter(long position) {
    return position < cutover
        ? position + 1
        : Math.max(position + 1, blocks().startAfter(position));
  }

  @Override
  public List<LogEntry> copiesAround(String tenant, long origin) {
    return blocks().copies(tenant, StreamIndex.copiesAround(tenant, origin));
  }

  @Override
  public List<LogEntry> copiesAfter(String tenant, long origin) {
    return blocks().copies(tenant, StreamIndex.copiesAfter(tenant, origin));
  }

  @Override
  public Optional<LogMark> markAt(long position) {
    return position == 0
        ? Optional.of(LogMark.ORIGIN)
        : tableAt(position).linkAt(position).map(link -> LogMark.of(position, link));
  }

  @Override
  public List<LogEntry> page(long after, long upTo, Set<String> types) {
    for (List<LogEntry> stored = storedPage(after, upTo, types);
        !stored.isEmpty();
        stored = storedPage(stored.get(stored.size() - 1).position(), upTo, types)) {
      List<LogEntry> kept = stored.stream().filter(entry -> !entry.isRemoved()).toList();
      if (!kept.isEmpty()) {
        return kept;
      }
    }
    return List.of();
  }

  @Override
  public Optional<LogEntry> last(String stream) {
    beforeRead.run();
    return cutover == NOT_UPGRADED ? Optional.empty() : blocks.last(stream);
  }

  @Override
  public List<LogEntry> storedPage(long after, long upTo, Set<String> types) {
    // A window of positions keeps each statement short however rare the types are.
    for (long from = after; from < upTo; ) {
      long to = withinTable(from, Math.min(upTo, from + PAGE));
      List<LogEntry> page = tableAt(to).range(from, to, types);
      if (!page.isEmpty()) {
        return page;
      }
      from = upTo - to > PAGE ? nextAfter(to) - 1 : to;
    }
    return List.of();
  }

  @Override
  public List<LogEntry> stream(String stream, long fromSequence, int limit) {
    return streamPage(stream, fromSequence, Math.min(limit, PAGE)).rows();
  }

  @Override
  public Stream<LogEntry> entries(String stream, long fromSequence) {
    return Stream.iterate(
            streamPage(stream, fromSequence, PAGE),
            Objects::nonNull,
            page ->
                page.full()
                    ? streamPage(
                        stream, page.rows().get(page.rows().size() - 1).sequence() + 1, PAGE)
                    : null)
        .flatMap(page -> page.rows().stream());
  }

  @Override
  public List<Long> positions(String stream, String type) {
    return tables().stream().flatMap(table -> table.positions(stream, type).stream()).toList();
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
    long to = withinTable(after, upTo);
    return endOfUnit(tableAt(to).positionReaching(after, to, STEP_BYTES));
  }

  private Page<LogEntry> streamPage(String stream, long from, int limit) {
    List<LogEntry> entries = new ArrayList<>();
    for (LogTable table : tables()) {
      Page<LogEntry> page = table.stream(stream, from, from + limit);
      entries.addAll(page.rows());
      if (page.full() || entries.size() == limit) {
        return new Page<>(entries, true);
      }
    }
    return new Page<>(entries, false);
  }

  /** Ends a range at the cutover, if it would cross that. */
  private long withinTable(long after, long upTo) {
    return after < cutover ? Math.min(upTo, cutover) : upTo;
  }

  private BlockTable blocks() {
    beforeRead.run();
    return blocks;
  }

  private LogTable tableAt(long position) {
    beforeRead.run();
    return position <= cutover ? new EventTable(sql) : blocks;
  }

  /** Those that can hold entries, in the order of the log. */
  private List<LogTable> tables() {
    beforeRead.run();
    if (cutover == NOT_UPGRADED) {
      return List.of(new EventTable(sql));
    }
    return cutover == 0 ? List.of(blocks) : List.of(new EventTable(sql), blocks);
  }
}

package dev.docket.internal.store;

import static java.util.Comparator.comparingLong;

import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * Buffers entries and inserts them as blocks, on one connection. No other class adds to the log.
 * The caller commits, and updates the head row in the same transaction.
 */
final class JdbcLogAppender {
  private static final int MAX_BUFFERED_BYTES = 4 << 20;

  /** A block with this many bytes of payload ends with its unit of work. */
  static final int FULL_BLOCK_BYTES = 32 << 10;

  /** Only a block of one entry has more, so a small entry is never read with a large one. */
  private static final int MAX_BLOCK_BYTES = 48 << 10;

  private final DSLContext sql;
  private final long cutover;
  private final StreamIndexWriter index;
  private final List<LogEntry> buffered = new ArrayList<>();
  private long bufferedBytes;
  private byte[] linkBeforeBuffered = HashChain.origin();
  private LogHead head = LogHead.ORIGIN;

  JdbcLogAppender(DSLContext sql, long cutover) {
    this.sql = sql;
    this.cutover = cutover;
    index = new StreamIndexWriter(sql);
  }

  StreamIndexWriter index() {
    return index;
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
    if (buffered.isEmpty()) {
      linkBeforeBuffered = head.link();
    }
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
    List<LogBlock> blocks = new ArrayList<>();
    List<List<StreamPosting>> postings = new ArrayList<>();
    for (int start = 0; start < buffered.size(); ) {
      List<LogEntry> entries = buffered.subList(start, endOfBlock(start));
      blocks.add(
          LogBlock.pack(start == 0 ? linkBeforeBuffered : buffered.get(start - 1).link(), entries));
      postings.add(StreamPosting.of(entries));
      start += entries.size();
    }
    new BlockTable(sql).insert(blocks);
    index.add(postings);
    if (cutover > 0) {
      new EventTable(sql)
          .requireAbsent(
              buffered.stream()
                  .filter(entry -> entry.sequence() == 0)
                  .map(LogEntry::stream)
                  .toList());
    }
    buffered.clear();
    bufferedBytes = 0;
  }

  /** Also empties the stream index's tail, from which a removal cannot take postings. */
  void flushAndMerge() {
    flush();
    index.merge();
  }

  /** Stores redacted copies in place of the entries at their positions. No link changes. */
  void replace(Collection<LogEntry> redacted) {
    flush();
    var log = new JdbcLogReader(sql, cutover);
    for (LogEntry copy : redacted) {
      LogEntry stored = log.at(copy.position()).orElseThrow();
      if (!copy.isRedacted()
          || !Arrays.equals(copy.link(), stored.link())
          || !Arrays.equals(
              HashChain.link(stored.link(), copy), HashChain.link(stored.link(), stored))) {
        throw new IllegalArgumentException(
            "The entry at position "
                + copy.position()
                + " can be replaced only by a redacted copy");
      }
    }
    List<LogEntry> sorted = redacted.stream().sorted(comparingLong(LogEntry::position)).toList();
    new EventTable(sql)
        .replace(sorted.stream().filter(copy -> copy.position() <= cutover).toList());
    new BlockTable(sql).replace(sorted.stream().filter(copy -> copy.position() > cutover).toList());
  }

  private int endOfBlock(int start) {
    int end = start + 1;
    long bytes = buffered.get(start).payloadBytes();
    for (; end < buffered.size() && end - start < LogBlock.MAX_EVENTS; end++) {
      LogEntry last = buffered.get(end - 1);
      LogEntry next = buffered.get(end);
      if (standsAlone(last)
          || standsAlone(next)
          || bytes + next.payloadBytes() > MAX_BLOCK_BYTES
          || (bytes >= FULL_BLOCK_BYTES && EventMetadata.of(last).left() == 0)) {
        break;
      }
      bytes += next.payloadBytes();
    }
    return end;
  }

  /**
   * Most reads look up the positions and links of deployments, whose entries have no tenant. A
   * block of one entry has both in its columns.
   */
  private static boolean standsAlone(LogEntry entry) {
    return entry.tenant().isEmpty();
  }
}

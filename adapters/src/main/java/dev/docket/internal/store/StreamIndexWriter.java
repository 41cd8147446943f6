package dev.docket.internal.store;

import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.PipelinedWrites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/**
 * Adds postings to the {@link StreamIndex}. An instance that changes again soon does not get a row
 * each time. Those postings go to the tail, in one row for each block, and a full tail is merged
 * into one row for each instance. The tail changes only in a commit that adds blocks, so its memory
 * is right while the log's head is as it left it.
 */
final class StreamIndexWriter {
  /** Bounds what a read of an instance's stream must scan. */
  static final int MAX_TAIL_ROWS = 512;

  /** Bounds the rows that one merge writes. */
  private static final int MAX_RECENT = 4_096;

  private static final BulkWrite<IndexRow> START_TAIL =
      BulkWrite.upsert(
          StreamIndex.TABLE,
          List.of(SqlType.INTEGER.column("position", IndexRow::position)),
          List.of(
              SqlType.BYTES.column("stream", IndexRow::stream),
              SqlType.INTEGER.column("sequence", IndexRow::sequence)));

  private final DSLContext sql;

  /** The instances that have changed lately. */
  private final Map<StreamKey, Recent> recent = new HashMap<>();

  private int tailRows;
  private long tailStart;
  private boolean inherited;
  private long merges;

  private static final class Recent {
    /** That of its last posting. */
    long sequence = -1;

    final List<StreamPosting> inTail = new ArrayList<>();
  }

  StreamIndexWriter(DSLContext sql) {
    this.sql = sql;
  }

  /**
   * Forgets all that it knew, and reads the tail. The next blocks merge it, so writers that take
   * turns have little to read.
   */
  void restart() {
    List<StreamPosting> tail = StreamIndex.tail(sql);
    recent.clear();
    for (StreamPosting posting : tail) {
      Recent instance = recent.computeIfAbsent(posting.stream(), first -> new Recent());
      instance.inTail.add(posting);
      instance.sequence = posting.sequence();
    }
    inherited = !tail.isEmpty();
    tailRows = (int) tail.stream().mapToLong(StreamPosting::position).distinct().count();
    tailStart = tail.isEmpty() ? 0 : tail.get(0).position();
  }

  /** Writes the postings of consecutive blocks. */
  void add(List<List<StreamPosting>> blocks) {
    List<IndexRow> rows = new ArrayList<>();
    List<IndexRow> tail = new ArrayList<>();
    for (List<StreamPosting> block : blocks) {
      List<StreamPosting> deferred = new ArrayList<>(block.size());
      for (StreamPosting posting : block) {
        if (addToTail(posting)) {
          deferred.add(posting);
        } else {
          rows.add(IndexRow.of(posting));
        }
      }
      if (!deferred.isEmpty()) {
        tail.add(IndexRow.ofTail(deferred));
      }
    }
    if (!blocks.isEmpty()
        && (inherited || tailRows + tail.size() >= MAX_TAIL_ROWS || recent.size() > MAX_RECENT)) {
      rows.addAll(takeTail());
    } else if (!tail.isEmpty()) {
      if (tailRows == 0) {
        tailStart = tail.get(0).position();
        START_TAIL.write(sql, List.of(IndexRow.startOfTail(tailStart)));
      }
      tailRows += tail.size();
      rows.addAll(tail);
    }
    StreamIndex.insert(sql, rows);
  }

  /** Empties the tail, and forgets every stream. The transaction must also add a block. */
  void merge() {
    StreamIndex.insert(sql, takeTail());
    recent.clear();
  }

  /** How many times postings have left the tail. */
  long merges() {
    return merges;
  }

  /** Whether the tail has a posting of the stream with a higher sequence. */
  boolean hasInTailAfter(String stream, long sequence) {
    Recent known = tailRows == 0 ? null : recent.get(StreamKey.of(stream));
    return known != null && !known.inTail.isEmpty() && known.sequence > sequence;
  }

  /** False if the posting needs a row. A stream's first does, so that the primary key guards it. */
  private boolean addToTail(StreamPosting posting) {
    if (!posting.stream().isOfInstance() || posting.sequence() == 0) {
      return false;
    }
    Recent known = recent.computeIfAbsent(posting.stream(), first -> new Recent());
    if (posting.sequence() <= known.sequence) {
      throw new IllegalStateException(
          "The block at position " + posting.position() + " repeats a stream's entries");
    }
    boolean again = known.sequence >= 0;
    if (again) {
      known.inTail.add(posting);
    }
    known.sequence = posting.sequence();
    return again;
  }

  /** Deletes the tail's rows, and returns those that replace them. */
  private List<IndexRow> takeTail() {
    List<IndexRow> merged = new ArrayList<>();
    for (Recent instance : recent.values()) {
      if (!instance.inTail.isEmpty()) {
        merged.add(IndexRow.merging(instance.inTail));
        instance.inTail.clear();
      }
    }
    if (tailRows > 0) {
      PipelinedWrites.write(
          sql,
          "delete from docket_stream where stream = ? and sequence >= ?",
          IndexRow.TAIL,
          tailStart);
      tailRows = 0;
      inherited = false;
      merges++;
    }
    if (recent.size() > MAX_RECENT) {
      recent.clear();
    }
    return merged;
  }
}

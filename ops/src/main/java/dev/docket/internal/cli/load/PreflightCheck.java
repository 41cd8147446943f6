package dev.docket.internal.cli.load;

import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.projection.engine.ProgressListener;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has the server preflight every row that it doesn't have yet. */
final class PreflightCheck {
  private final RowSpool spool;
  private final RowDependencies dependencies;
  private final BatchSender sender;
  private final ExistingRows existingRows;

  /** Rows that were refused or have too many ancestors to preflight, and their descendants. */
  private final BitSet untried = new BitSet();

  /**
   * What the server said of some rows.
   *
   * @param sent those rows with their ancestors, or null if they fit no request
   * @param untried how many rows were untried when they were chosen. No row leaves those, so the
   *     same count means the same rows
   */
  @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
  private record Answer(
      int @Nullable [] sent, BatchSender.@Nullable Refusal refusal, int untried) {}

  PreflightCheck(
      RowSpool spool, RowDependencies dependencies, BatchSender sender, ExistingRows existingRows) {
    this.spool = spool;
    this.dependencies = dependencies;
    this.sender = sender;
    this.existingRows = existingRows;
  }

  /** Returns the rows to create, in the order to create them. */
  int[] run(ProgressListener progress, LoadReport report) {
    dependencies
        .unloadable()
        .forEach(
            (index, input) -> {
              if (isPending(index)) {
                spool.table(index).errors().referenceCycle(spool.get(index), input);
                untried.set(index);
              }
            });
    int[] all = IntStream.range(0, spool.size()).toArray();
    int[] order = dependencies.parentsFirst(all, this::isPending, Integer.MAX_VALUE).orElseThrow();
    int[] done = {spool.size() - order.length};
    for (int[] rows : spool.byComponent(order)) {
      if (!report.full()) {
        ReadAhead.forEach(
            dependencies.isFlat(rows) ? batchesByReference(rows) : BatchSender.batches(rows),
            batch -> preflight(pendingAmong(batch)),
            (batch, early) -> {
              check(batch, early, report);
              done[0] += batch.length;
              progress.reached(done[0], spool.size());
              return !report.full();
            });
      }
    }
    if (report.errors().isEmpty() && !untried.isEmpty()) {
      report.note(
          "Rows with too many ancestors in the load for a preflight: %,d. They are checked as they are written."
              .formatted(untried.cardinality()));
    }
    return order;
  }

  /**
   * Makes batches that keep rows with the same ref together. A preflight sees only its own batch,
   * and rules often count the members of the instance that a row refers to. An import has no rules,
   * so its rows are sorted by their last parent, and a batch sends few ancestors along.
   */
  private List<int[]> batchesByReference(int[] rows) {
    LoadTarget loadTarget = spool.table(rows[0]).target();
    List<String> references =
        loadTarget.references().entrySet().stream()
            .filter(ref -> !ref.getValue().equals(loadTarget.name()))
            .map(Map.Entry::getKey)
            .toList();
    if (references.isEmpty()) {
      return BatchSender.batches(rows);
    }
    IntUnaryOperator hash =
        index -> spool.get(index).payload().path(references.get(0)).asString("").hashCode();
    IntUnaryOperator group =
        loadTarget.imports()
            ? index -> dependencies.parents(index).max().orElseGet(() -> hash.applyAsInt(index))
            : hash;
    long[] keyed =
        Arrays.stream(rows)
            .mapToLong(index -> (long) group.applyAsInt(index) << Integer.SIZE | index)
            .sorted()
            .toArray();
    List<int[]> batches = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= keyed.length; end++) {
      boolean groupEnds =
          end == keyed.length || keyed[end] >> Integer.SIZE != keyed[end - 1] >> Integer.SIZE;
      if (end == keyed.length
          || end - start >= (groupEnds ? BatchSender.ROWS : PreparedRequest.MAX_COMMANDS)) {
        batches.add(Arrays.stream(keyed, start, end).mapToInt(key -> (int) key).toArray());
        start = end;
      }
    }
    return batches;
  }

  /** Chooses the rows to send at once, and sends them when the result is asked for. */
  private Supplier<Answer> preflight(int[] own) {
    int[] sent =
        dependencies
            .parentsFirst(own, this::isPending, PreparedRequest.MAX_COMMANDS)
            .filter(rows -> rows.length > 0 && sender.fit(rows))
            .orElse(null);
    int untriedThen = untried.cardinality();
    return () ->
        new Answer(sent, sent == null ? null : sender.preflight(sent).orElse(null), untriedThen);
  }

  /**
   * A preflight stops at its first refusal, so it is sent again without that row.
   *
   * @param early the answer to the batch's first preflight, if that was sent ahead
   */
  private void check(int[] batch, @Nullable Answer early, LoadReport report) {
    for (Answer known = early; !report.full(); known = null) {
      int[] own = pendingAmong(batch);
      if (own.length == 0) {
        return;
      }
      Answer answer =
          known != null && known.untried() == untried.cardinality() ? known : preflight(own).get();
      int[] sent = answer.sent();
      BatchSender.Refusal refusal = answer.refusal();
      if (sent != null && refusal == null) {
        return;
      }
      if (own.length > 1 && (refusal == null || refusal.isForSize())) {
        BatchSender.halves(own).forEach(half -> check(half, null, report));
        return;
      }
      if (refusal == null || (refusal.isForSize() && sent != null && sent.length > 1)) {
        untried.set(own[0]);
      } else {
        spool.table(refusal.index()).errors().refused(spool.get(refusal.index()), refusal.error());
        untried.set(refusal.index());
        untried.set(refusal.cause());
      }
    }
  }

  private int[] pendingAmong(int[] batch) {
    for (int index : batch) {
      if (isPending(index) && dependencies.parents(index).anyMatch(untried::get)) {
        untried.set(index);
      }
    }
    return Arrays.stream(batch).filter(this::isPending).toArray();
  }

  private boolean isPending(int index) {
    return !existingRows.has(index) && !untried.get(index);
  }
}

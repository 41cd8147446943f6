package dev.docket.internal.cli.load;

import dev.docket.internal.action.execution.PreparedRequest;
import dev.docket.internal.projection.engine.ProgressListener;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Has the server preflight every row that it doesn't have yet. */
final class PreflightCheck {
  private final RowSpool spool;
  private final RowDependencies dependencies;
  private final BatchSender sender;
  private final ExistingRows existingRows;

  /** Rows that were refused or have too many ancestors to preflight, and their descendants. */
  private final BitSet untried = new BitSet();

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
    int done = spool.size() - order.length;
    for (int[] rows : spool.byComponent(order)) {
      for (int[] batch :
          dependencies.isFlat(rows) ? batchesByReference(rows) : BatchSender.batches(rows)) {
        check(batch, report);
        done += batch.length;
        progress.reached(done, spool.size());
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

  /** A preflight stops at its first refusal, so it is sent again without that row. */
  private void check(int[] batch, LoadReport report) {
    while (!report.full()) {
      int[] own = pendingAmong(batch);
      if (own.length == 0) {
        return;
      }
      int[] sent =
          dependencies
              .parentsFirst(own, this::isPending, PreparedRequest.MAX_COMMANDS)
              .filter(sender::fit)
              .orElse(null);
      BatchSender.Refusal refusal = sent == null ? null : sender.preflight(sent).orElse(null);
      if (sent != null && refusal == null) {
        return;
      }
      if (own.length > 1 && (refusal == null || refusal.isForSize())) {
        BatchSender.halves(own).forEach(half -> check(half, report));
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

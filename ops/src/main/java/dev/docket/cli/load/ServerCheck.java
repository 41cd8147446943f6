package dev.docket.cli.load;

import dev.docket.readmodel.Progress;
import dev.docket.record.PreparedRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Has the server preflight every row that it doesn't have yet. */
final class ServerCheck {
  private final Destination destination;
  private final Spool spool;
  private final Ancestry ancestry;
  private final Requests requests;
  private final Overlap overlap;
  private final RowFaults faults;

  /** Rows that were refused or have too many ancestors to preflight, and their descendants. */
  private final BitSet untried = new BitSet();

  ServerCheck(
      Destination destination,
      Spool spool,
      Ancestry ancestry,
      Requests requests,
      Overlap overlap,
      RowFaults faults) {
    this.destination = destination;
    this.spool = spool;
    this.ancestry = ancestry;
    this.requests = requests;
    this.overlap = overlap;
    this.faults = faults;
  }

  /** Returns the rows to create, in the order to create them. */
  int[] run(Progress progress, Findings findings) {
    ancestry
        .unloadable()
        .forEach(
            (index, input) -> {
              if (isPending(index)) {
                faults.ring(spool.get(index), input);
                untried.set(index);
              }
            });
    int[] all = IntStream.range(0, spool.size()).toArray();
    int[] order = ancestry.parentsFirst(all, this::isPending, Integer.MAX_VALUE).orElseThrow();
    int done = spool.size() - order.length;
    for (int[] batch : ancestry.isFlat() ? families(order) : Requests.batches(order)) {
      check(batch, findings);
      done += batch.length;
      progress.reached(done, spool.size());
    }
    if (findings.faults().isEmpty() && !untried.isEmpty()) {
      findings.note(
          "Rows with too many ancestors in the file for a preflight: %,d. They are checked as they are written."
              .formatted(untried.cardinality()));
    }
    return order;
  }

  /**
   * Makes batches that keep rows with the same ref together. A preflight sees only its own batch,
   * and rules often count the members of the instance that a row refers to.
   */
  private List<int[]> families(int[] rows) {
    List<String> references = destination.references(false);
    if (references.isEmpty()) {
      return Requests.batches(rows);
    }
    long[] keyed =
        Arrays.stream(rows)
            .mapToLong(
                index ->
                    (long)
                                spool
                                    .get(index)
                                    .payload()
                                    .path(references.get(0))
                                    .asString("")
                                    .hashCode()
                            << Integer.SIZE
                        | index)
            .sorted()
            .toArray();
    List<int[]> batches = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= keyed.length; end++) {
      boolean familyEnds =
          end == keyed.length || keyed[end] >> Integer.SIZE != keyed[end - 1] >> Integer.SIZE;
      if (end == keyed.length
          || end - start >= (familyEnds ? Requests.ROWS : PreparedRequest.MAX_COMMANDS)) {
        batches.add(Arrays.stream(keyed, start, end).mapToInt(key -> (int) key).toArray());
        start = end;
      }
    }
    return batches;
  }

  /** A preflight stops at its first refusal, so it is sent again without that row. */
  private void check(int[] batch, Findings findings) {
    while (!findings.full()) {
      int[] own = pendingAmong(batch);
      if (own.length == 0) {
        return;
      }
      int[] sent =
          ancestry
              .parentsFirst(own, this::isPending, PreparedRequest.MAX_COMMANDS)
              .filter(requests::fit)
              .orElse(null);
      Requests.Refusal refusal = sent == null ? null : requests.preflight(sent).orElse(null);
      if (sent != null && refusal == null) {
        return;
      }
      if (own.length > 1 && (refusal == null || refusal.isForSize())) {
        Requests.halves(own).forEach(half -> check(half, findings));
        return;
      }
      if (refusal == null || (refusal.isForSize() && sent != null && sent.length > 1)) {
        untried.set(own[0]);
      } else {
        faults.refused(spool.get(refusal.index()), refusal.error());
        untried.set(refusal.index());
        untried.set(refusal.cause());
      }
    }
  }

  private int[] pendingAmong(int[] batch) {
    for (int index : batch) {
      if (isPending(index) && ancestry.parents(index).anyMatch(untried::get)) {
        untried.set(index);
      }
    }
    return Arrays.stream(batch).filter(this::isPending).toArray();
  }

  private boolean isPending(int index) {
    return !overlap.has(index) && !untried.get(index);
  }
}

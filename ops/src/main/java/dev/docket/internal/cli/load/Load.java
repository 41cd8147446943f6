package dev.docket.internal.cli.load;

import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.projection.engine.ProgressListener;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Loads the rows of a spool: checks all of them, and only then writes. */
final class Load {
  private final RowSpool spool;
  private final InstanceLookup lookup;
  private final ExistingRows existingRows;
  private final BatchSender sender;
  private final PreflightCheck check;
  private final LoadReport report;
  private final List<String> fingerprints;
  private final BitSet pending = new BitSet();
  private final BitSet created = new BitSet();
  private int[] order = {};
  private boolean unloadable;

  /**
   * What became of one entity's rows.
   *
   * @param missing the rows that the check found to be new
   */
  record Count(String entity, int missing, int created, int present) {}

  /** The records of one {@code run} have it as their correlation id. */
  Load(ServerClient client, RowSpool spool, String run, LoadReport report) {
    this.spool = spool;
    this.report = report;
    var dependencies = new RowDependencies(spool);
    lookup = new InstanceLookup(client, spool);
    spool.tables().stream()
        .filter(table -> !table.target().personalInputs().isEmpty())
        .forEach(lookup::saltIds);
    fingerprints = spool.fingerprints();
    existingRows = new ExistingRows(spool, dependencies);
    sender = new BatchSender(client, spool, dependencies, existingRows, fingerprints, run);
    check = new PreflightCheck(spool, dependencies, sender, existingRows);
  }

  /** Finds the rows that are there already. */
  void compare(boolean skipExisting, ProgressListener progress) {
    for (SpooledTable table : spool.tables()) {
      if (!report.full()) {
        existingRows.find(table, lookup, fingerprints.get(table.component()), progress);
        existingRows.report(table, skipExisting);
        reportUnloaded(table);
      }
    }
  }

  /** Reports each column whose values would be lost, at the first new row that has such a value. */
  private void reportUnloaded(SpooledTable table) {
    Set<String> seen = new HashSet<>();
    for (int index = table.start(); index < table.end(); index++) {
      if (!existingRows.has(index)) {
        RowSpool.Entry entry = spool.get(index);
        for (String heading : entry.unloaded().propertyNames()) {
          if (seen.add(heading) && !table.source().isIgnored(heading)) {
            table.errors().unloaded(entry, heading);
          }
        }
        for (String input : table.target().clearedLater(entry)) {
          if (!table.target().canSetLater(input) && seen.add(input)) {
            table.errors().uncleared(entry, input);
            unloadable = true;
          }
        }
      }
    }
  }

  void check(ProgressListener progress) {
    if (!report.full() && !unloadable) {
      order = check.run(progress, report);
      for (int index : order) {
        pending.set(index);
      }
    }
  }

  /** Creates the new rows. It stops at a refusal, which it adds to the report. */
  void write(ProgressListener progress) {
    List<int[]> batches =
        spool.byComponent(order).stream()
            .flatMap(component -> BatchSender.batches(component).stream())
            .toList();
    ReadAhead.forEach(
        batches,
        batch -> () -> creation(batch),
        (batch, request) -> {
          boolean written = write(batch, request);
          progress.reached(created.cardinality(), order.length);
          return written;
        });
  }

  /** Empty if the rows do not fit one request. */
  private Optional<BatchSender.Request> creation(int[] rows) {
    return sender.fit(rows) ? Optional.of(sender.creation(rows)) : Optional.empty();
  }

  private boolean write(int[] rows, Optional<BatchSender.Request> request) {
    if (request.isPresent()) {
      BatchSender.Refusal refusal = request.get().send().orElse(null);
      if (refusal == null) {
        for (int index : rows) {
          created.set(index);
        }
        return true;
      }
      if (!refusal.isForSize() || rows.length == 1) {
        spool.table(refusal.index()).errors().refused(spool.get(refusal.index()), refusal.error());
        return false;
      }
    }
    return BatchSender.halves(rows).stream().allMatch(half -> write(half, creation(half)));
  }

  List<Count> counts() {
    return spool.tables().stream()
        .map(
            table ->
                new Count(
                    table.target().name(),
                    table.among(pending).cardinality(),
                    table.among(created).cardinality(),
                    existingRows.count(table)))
        .toList();
  }
}

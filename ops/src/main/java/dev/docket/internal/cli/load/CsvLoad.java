package dev.docket.internal.cli.load;

import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.csv.CellConventions;
import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.projection.engine.ProgressListener;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loads one CSV file: reads it, checks all of it, and only then writes. */
final class CsvLoad implements AutoCloseable {
  private final RowSpool spool;
  private final LoadTarget loadTarget;
  private final ColumnMatcher columns;
  private final boolean skipExisting;
  private final String fingerprint;
  private final InstanceLookup lookup;
  private final ExistingRows existingRows;
  private final BatchSender sender;
  private final RowErrors errors;
  private final PreflightCheck check;
  private final LoadReport report;
  private int[] pending = {};
  private int created;
  private boolean unloadable;

  /**
   * How to read the file.
   *
   * @param renamed inputs by heading
   * @param batch keeps these rows apart from equal ones of other batches
   * @param skipExisting whether a row whose id is used is that instance, whatever created it
   */
  record Settings(
      Charset encoding,
      @Nullable Character separator,
      CellConventions conventions,
      Map<String, String> renamed,
      List<String> ignored,
      Set<Integer> skippedRows,
      String batch,
      boolean skipExisting) {}

  private CsvLoad(
      ServerClient client,
      LoadTarget loadTarget,
      RowSpool spool,
      ColumnMatcher columns,
      boolean skipExisting,
      RowErrors errors,
      LoadReport report) {
    this.spool = spool;
    this.loadTarget = loadTarget;
    this.columns = columns;
    this.skipExisting = skipExisting;
    this.errors = errors;
    this.report = report;
    var dependencies = new RowDependencies(spool, loadTarget);
    lookup = new InstanceLookup(client, loadTarget);
    if (!loadTarget.personalInputs().isEmpty()) {
      lookup.saltIds(spool);
    }
    fingerprint = spool.fingerprint(loadTarget.personalInputs());
    existingRows = new ExistingRows(loadTarget, spool, dependencies, errors);
    sender = new BatchSender(client, loadTarget, spool, dependencies, existingRows, fingerprint);
    check = new PreflightCheck(loadTarget, spool, dependencies, sender, existingRows, errors);
  }

  /** Reads the file. If its header has an error, no row is read. */
  static CsvLoad read(
      ServerClient client,
      LoadTarget loadTarget,
      Path file,
      Settings settings,
      LoadReport report,
      ProgressListener progress) {
    var columns = new ColumnMatcher(loadTarget, settings.renamed(), settings.ignored());
    CsvFile csv =
        CsvFile.open(file, settings.encoding(), settings.separator(), columns::knows)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "%s: no line near the top is a header. It needs columns among: %s. See --column, --separator and --encoding."
                            .formatted(file, columns.names())));
    if (csv.header().line() > 1) {
      report.note(
          "The header is in line " + csv.header().line() + ". What stands above it is left out.");
    }
    List<ColumnMatcher.Column> loaded = columns.match(csv.header(), report);
    var reader =
        new RowReader(
            csv, loaded, columns.unloaded(csv.header(), loaded, report), settings, report);
    boolean headerIsValid = report.errors().isEmpty();
    int rows = headerIsValid ? reader.countRows() : 0;
    var spool = new RowSpool(rows);
    try {
      if (headerIsValid) {
        reader.readInto(
            spool,
            new RowIds(
                loadTarget, settings.batch(), rows, new InstanceLookup(client, loadTarget)::isUsed),
            progress);
      }
      var errors = new RowErrors(report, reader::heading);
      return new CsvLoad(
          client, loadTarget, spool, columns, settings.skipExisting(), errors, report);
    } catch (RuntimeException failure) {
      spool.close();
      throw failure;
    }
  }

  /** Finds the rows that are there already. */
  void compare(ProgressListener progress) {
    if (!report.full()) {
      existingRows.find(lookup, fingerprint, progress);
      existingRows.report(skipExisting, report);
      reportUnloaded();
    }
  }

  /** Reports each column whose values would be lost, at the first new row that has such a value. */
  private void reportUnloaded() {
    Set<String> seen = new HashSet<>();
    for (int index = 0; index < spool.size(); index++) {
      if (!existingRows.has(index)) {
        RowSpool.Entry entry = spool.get(index);
        for (String heading : entry.unloaded().propertyNames()) {
          if (seen.add(heading) && !columns.isIgnored(heading)) {
            errors.unloaded(entry, heading);
          }
        }
        for (String input : entry.cleared()) {
          if (!loadTarget.canSetLater(input) && seen.add(input)) {
            errors.uncleared(entry, input);
            unloadable = true;
          }
        }
      }
    }
  }

  void check(ProgressListener progress) {
    if (!report.full() && !unloadable) {
      pending = check.run(progress, report);
    }
  }

  /** Creates the new rows. It stops at a refusal, which it adds to the report. */
  void write(ProgressListener progress) {
    for (int[] batch : BatchSender.batches(pending)) {
      if (!write(batch)) {
        return;
      }
      progress.reached(created, pending.length);
    }
  }

  private boolean write(int[] rows) {
    if (sender.fit(rows)) {
      BatchSender.Refusal refusal = sender.execute(rows).orElse(null);
      if (refusal == null) {
        created += rows.length;
        return true;
      }
      if (!refusal.isForSize() || rows.length == 1) {
        errors.refused(spool.get(refusal.index()), refusal.error());
        return false;
      }
    }
    List<int[]> halves = BatchSender.halves(rows);
    return write(halves.get(0)) && write(halves.get(1));
  }

  /** Counts the rows that the check found to be new. */
  int newRows() {
    return pending.length;
  }

  int present() {
    return existingRows.count();
  }

  int created() {
    return created;
  }

  @Override
  public void close() {
    spool.close();
  }
}

package dev.docket.cli.load;

import dev.docket.cli.Client;
import dev.docket.cli.CommandFailure;
import dev.docket.cli.csv.Conventions;
import dev.docket.cli.csv.Sheet;
import dev.docket.readmodel.Progress;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loads one CSV file: reads it, checks all of it, and only then writes. */
public final class Load implements AutoCloseable {
  private final Spool spool;
  private final Destination destination;
  private final Columns columns;
  private final boolean skipExisting;
  private final String fingerprint;
  private final Existing existing;
  private final Overlap overlap;
  private final Requests requests;
  private final RowFaults faults;
  private final ServerCheck check;
  private final Findings findings;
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
  public record Settings(
      Charset encoding,
      @Nullable Character separator,
      Conventions conventions,
      Map<String, String> renamed,
      List<String> ignored,
      Set<Integer> skippedRows,
      String batch,
      boolean skipExisting) {}

  private Load(
      Client client,
      Destination destination,
      Spool spool,
      Columns columns,
      boolean skipExisting,
      RowFaults faults,
      Findings findings) {
    this.spool = spool;
    this.destination = destination;
    this.columns = columns;
    this.skipExisting = skipExisting;
    this.faults = faults;
    this.findings = findings;
    var ancestry = new Ancestry(spool, destination);
    fingerprint = spool.fingerprint();
    existing = new Existing(client, destination);
    overlap = new Overlap(destination, spool, ancestry, faults);
    requests = new Requests(client, destination, spool, ancestry, overlap, fingerprint);
    check = new ServerCheck(destination, spool, ancestry, requests, overlap, faults);
  }

  /** Reads the file. If its header has an error, no row is read. */
  public static Load read(
      Client client,
      Destination destination,
      Path file,
      Settings settings,
      Findings findings,
      Progress progress) {
    var columns = new Columns(destination, settings.renamed(), settings.ignored());
    Sheet sheet =
        Sheet.open(file, settings.encoding(), settings.separator(), columns::knows)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "%s: no line near the top is a header. It needs columns among: %s. See --column, --separator and --encoding."
                            .formatted(file, columns.names())));
    if (sheet.header().line() > 1) {
      findings.note(
          "The header is in line " + sheet.header().line() + ". What stands above it is left out.");
    }
    List<Columns.Column> loaded = columns.match(sheet.header(), findings);
    var reader =
        new RowReader(
            sheet, loaded, columns.unloaded(sheet.header(), loaded, findings), settings, findings);
    boolean sound = findings.faults().isEmpty();
    int rows = sound ? reader.survey() : 0;
    var spool = new Spool(rows);
    try {
      if (sound) {
        reader.readInto(
            spool,
            new Identities(
                destination, settings.batch(), rows, new Existing(client, destination)::isUsed),
            progress);
      }
      return new Load(
          client,
          destination,
          spool,
          columns,
          settings.skipExisting(),
          new RowFaults(findings, reader::heading),
          findings);
    } catch (RuntimeException failure) {
      spool.close();
      throw failure;
    }
  }

  /** Finds the rows that are there already. */
  public void compare(Progress progress) {
    if (!findings.full()) {
      overlap.find(existing, fingerprint, progress);
      overlap.report(skipExisting, findings);
      reportUnloaded();
    }
  }

  /** Reports each column whose values would be lost, at the first new row that has such a value. */
  private void reportUnloaded() {
    Set<String> seen = new HashSet<>();
    for (int index = 0; index < spool.size(); index++) {
      if (!overlap.has(index)) {
        Spool.Entry entry = spool.get(index);
        for (String heading : entry.unloaded().propertyNames()) {
          if (seen.add(heading) && !columns.isIgnored(heading)) {
            faults.unloaded(entry, heading);
          }
        }
        for (String input : entry.cleared()) {
          if (!destination.canSetLater(input) && seen.add(input)) {
            faults.uncleared(entry, input);
            unloadable = true;
          }
        }
      }
    }
  }

  public void check(Progress progress) {
    if (!findings.full() && !unloadable) {
      pending = check.run(progress, findings);
    }
  }

  /** Creates the new rows. It stops at a refusal, which it adds to the report. */
  public void write(Progress progress) {
    for (int[] batch : Requests.batches(pending)) {
      if (!write(batch)) {
        return;
      }
      progress.reached(created, pending.length);
    }
  }

  private boolean write(int[] rows) {
    if (requests.fit(rows)) {
      Requests.Refusal refusal = requests.execute(rows).orElse(null);
      if (refusal == null) {
        created += rows.length;
        return true;
      }
      if (!refusal.isForSize() || rows.length == 1) {
        faults.refused(spool.get(refusal.index()), refusal.error());
        return false;
      }
    }
    List<int[]> halves = Requests.halves(rows);
    return write(halves.get(0)) && write(halves.get(1));
  }

  /** Counts the rows that the check found to be new. */
  public int fresh() {
    return pending.length;
  }

  public int present() {
    return overlap.count();
  }

  public int created() {
    return created;
  }

  @Override
  public void close() {
    spool.close();
  }
}

package dev.docket.cli.load;

import dev.docket.cli.Client;
import dev.docket.cli.CommandFailure;
import dev.docket.cli.csv.Conventions;
import dev.docket.cli.csv.Sheet;
import dev.docket.readmodel.Progress;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One load: read the file, check all of it, and only then write. */
public final class Load implements AutoCloseable {
  private final Spool spool;
  private final Requests requests;
  private final RowFaults faults;
  private final ServerCheck check;
  private final Findings findings;
  private int[] pending = {};
  private int created;

  /**
   * How to read the file.
   *
   * @param renamed inputs by heading
   * @param batch keeps these rows apart from equal ones of other batches
   */
  public record Settings(
      Charset encoding,
      @Nullable Character separator,
      Conventions conventions,
      Map<String, String> renamed,
      List<String> ignored,
      Set<Integer> skippedRows,
      String batch) {}

  private Load(
      Client client, Destination destination, Spool spool, RowFaults faults, Findings findings) {
    this.spool = spool;
    this.faults = faults;
    this.findings = findings;
    requests = new Requests(client, destination, spool);
    check =
        new ServerCheck(
            destination,
            spool,
            new Ancestry(spool, destination.references(true)),
            requests,
            new Existing(client, destination),
            faults);
  }

  /** Reads the file. If its header is at fault, no row is read. */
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
    var reader = new RowReader(sheet, columns.match(sheet.header(), findings), settings, findings);
    boolean sound = findings.faults().isEmpty();
    int rows = sound ? reader.survey() : 0;
    var spool = new Spool(rows);
    try {
      if (sound) {
        reader.readInto(spool, new Identities(destination, settings.batch(), rows), progress);
      }
      return new Load(
          client, destination, spool, new RowFaults(findings, reader::heading), findings);
    } catch (RuntimeException failure) {
      spool.close();
      throw failure;
    }
  }

  /** Finds the rows that are there already. */
  public void compare(Progress progress) {
    if (!findings.full()) {
      check.lookUp(progress);
    }
  }

  public void check(Progress progress) {
    if (!findings.full()) {
      pending = check.run(progress, findings);
    }
  }

  /** Stops at a refusal, which becomes a fault among the findings. */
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

  /** The rows that the check found to be new. */
  public int fresh() {
    return pending.length;
  }

  public int present() {
    return check.present();
  }

  public int created() {
    return created;
  }

  @Override
  public void close() {
    spool.close();
  }
}

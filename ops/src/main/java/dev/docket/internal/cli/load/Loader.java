package dev.docket.internal.cli.load;

import static java.util.Objects.requireNonNull;

import dev.docket.error.RefusedException;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.csv.CsvFile;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.UUID;
import java.util.function.ToIntFunction;

/**
 * Loads sources in the order of their refs, and prints the outcome. It checks as many together as
 * fit in {@link #STAGE_ROWS}, so memory does not grow with the number of sources.
 */
public final class Loader {
  private static final int STAGE_ROWS = CsvFile.MAX_ROWS;

  private final Terminal terminal;
  private final ServerClient client;
  private final LoadOptions options;
  private final String batch;
  private final LoadReport report;
  private final String run = UUID.randomUUID().toString();
  private final IdentityHashMap<LoadSource, Integer> sizes = new IdentityHashMap<>();
  private final List<Load.Count> counts = new ArrayList<>();
  private int notesShown;

  /** The {@code batch} keeps rows without an id apart from equal ones of other batches. */
  public Loader(
      Terminal terminal,
      ServerClient client,
      LoadOptions options,
      String batch,
      LoadReport report) {
    this.terminal = terminal;
    this.client = client;
    this.options = options;
    this.batch = batch;
    this.report = report;
  }

  /** Returns the exit status. If a source's columns have an error, no row is read. */
  public int load(List<LoadSource> sources) {
    try {
      if (report.errors().isEmpty()) {
        loadInStages(sources);
      }
    } catch (CommandFailure | RefusedException failure) {
      if (total(Load.Count::missing) > 0) {
        terminal.note(stopped());
      }
      throw failure;
    }
    showNotes();
    print();
    return ExitStatus.of(report.errors().isEmpty());
  }

  private void loadInStages(List<LoadSource> sources) {
    sources.forEach(source -> sizes.put(source, source.countRows()));
    List<List<LoadSource>> components = SourceOrder.components(sources);
    for (int start = 0, end = 0; end < components.size(); start = end) {
      if (!report.errors().isEmpty()) {
        return;
      }
      if (options.dryRun() && total(Load.Count::missing) > 0) {
        report.note(
            "The check ends before %s. The rest can be checked once the rows before it exist."
                .formatted(components.get(start).get(0).report().source()));
        return;
      }
      int rows = size(components.get(end++));
      while (end < components.size() && (long) rows + size(components.get(end)) <= STAGE_ROWS) {
        rows += size(components.get(end++));
      }
      try (var spool = new RowSpool(rows)) {
        read(components.subList(start, end), spool);
        load(new Load(client, spool, run, report));
      }
    }
  }

  private int size(List<LoadSource> sources) {
    return sources.stream().mapToInt(source -> requireNonNull(sizes.get(source))).sum();
  }

  private void read(List<List<LoadSource>> components, RowSpool spool) {
    try (ProgressBar bar = terminal.progress("Reading")) {
      for (int component = 0; component < components.size(); component++) {
        for (LoadSource source : components.get(component)) {
          int rows = size(List.of(source));
          LoadTarget target = source.target();
          var ids =
              new RowIds(
                  target,
                  target.name(),
                  batch,
                  rows,
                  id -> new InstanceLookup(client, spool).isUsed(target, id));
          new SpoolFiller(source, ids, spool).fill(rows, bar);
          spool.endTable(source, component);
        }
      }
    }
  }

  private void load(Load load) {
    try (ProgressBar bar = terminal.progress("Comparing")) {
      load.compare(options.skipExisting(), bar);
    }
    try (ProgressBar bar = terminal.progress("Checking")) {
      load.check(bar);
    }
    showNotes();
    try (ProgressBar bar = terminal.progress("Creating")) {
      if (!options.dryRun() && report.errors().isEmpty()) {
        load.write(bar);
      }
    } finally {
      counts.addAll(load.counts());
    }
  }

  private void showNotes() {
    List<String> notes = report.notes();
    if (!options.json()) {
      notes.subList(notesShown, notes.size()).forEach(note -> terminal.note(Terminal.escape(note)));
    }
    notesShown = notes.size();
  }

  private long total(ToIntFunction<Load.Count> part) {
    return counts.stream().mapToLong(part::applyAsInt).sum();
  }

  private String stopped() {
    return "Stopped with %,d of %,d created. Run it again to go on: nothing is repeated."
        .formatted(total(Load.Count::created), total(Load.Count::missing));
  }

  private void print() {
    List<LoadReport.RowError> errors = report.errors();
    if (options.json()) {
      printJson(errors);
      return;
    }
    errors.forEach(error -> terminal.line(error.describe()));
    if (errors.isEmpty()) {
      String outcome =
          "%,d " + (options.dryRun() ? "to create" : "created") + ", %,d there already.";
      if (counts.size() > 1) {
        for (Load.Count count : counts) {
          terminal.line(
              count.entity() + ": " + outcome.formatted(count.missing(), count.present()));
        }
      }
      String all = outcome.formatted(total(Load.Count::missing), total(Load.Count::present));
      terminal.line(options.dryRun() ? "No faults. " + all + " Nothing was written." : all);
    } else if (total(Load.Count::created) > 0) {
      terminal.line(stopped());
    } else {
      terminal.line(report.nothingWritten());
    }
  }

  private void printJson(List<LoadReport.RowError> errors) {
    var entities = Json.object();
    for (Load.Count count : counts) {
      entities
          .putObject(count.entity())
          .put("created", count.created())
          .put("new", count.missing())
          .put("present", count.present());
    }
    terminal.json(
        Json.object()
            .put("ok", errors.isEmpty())
            .put("created", total(Load.Count::created))
            .put("new", total(Load.Count::missing))
            .put("present", total(Load.Count::present))
            .set("entities", entities)
            .set("faults", Json.tree(errors))
            .set("notes", Json.tree(report.notes())));
  }
}

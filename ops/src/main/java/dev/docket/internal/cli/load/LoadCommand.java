package dev.docket.internal.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.error.RefusedException;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.csv.CellConventions;
import dev.docket.internal.cli.csv.DateParser;
import dev.docket.internal.cli.csv.NumberParser;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description =
        "Creates instances from a CSV file, once all of it has been checked. Running it again repeats nothing.",
    footer = {
      "%nExamples, with DOCKET_TOKEN set:",
      "  docket load product products.csv --url http://127.0.0.1:8080",
      "  docket load product products.csv --url http://127.0.0.1:8080 --dry-run",
      "  docket load product preise.csv --url http://127.0.0.1:8080 --decimal comma --column Preis=price"
    })
public final class LoadCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Parameters(
      index = "0",
      paramLabel = "ENTITY",
      description = "module.entity. The module may be left out.")
  private String entity;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "Its columns are id and the inputs of create, by name or label.")
  private Path file;

  @Option(names = "--dry-run", description = "Checks the file, and writes nothing.")
  private boolean dryRun;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252. Default: that of the byte-order mark, or UTF-8.")
  private String encoding = UTF_8.name();

  @Option(
      names = "--separator",
      paramLabel = "CHARACTER",
      description = "Default: the header's comma, semicolon, tab or bar.")
  private @Nullable Character separator;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The mark before a fraction.")
  private NumberParser.@Nullable DecimalMark mark;

  @Option(
      names = "--dates",
      paramLabel = "dmy|mdy",
      description = "Whether the day or the month comes first in 01/02/2030.")
  private DateParser.@Nullable Order order;

  @Option(
      names = "--years-from",
      paramLabel = "YEAR",
      description = "The earliest year that two digits can mean.")
  private @Nullable Integer yearsFrom;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "The zone of times without an offset, such as Europe/Paris.")
  private @Nullable ZoneId zone;

  @Option(
      names = "--column",
      paramLabel = "HEADING=INPUT",
      description = "Loads a column into an input of another name.")
  private Map<String, String> renamed = new LinkedHashMap<>();

  @Option(names = "--ignore", paramLabel = "HEADING", description = "Leaves a column out.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--skip-rows",
      paramLabel = "N",
      split = ",",
      description = "Leaves rows out, by their numbers in a spreadsheet.")
  private Set<Integer> skippedRows = new HashSet<>();

  @Option(
      names = "--batch",
      paramLabel = "NAME",
      description =
          "Creates rows without an id even if they equal rows that were loaded under another name.")
  private String batch = "";

  @Option(
      names = "--skip-existing",
      description = "Takes rows that another file loaded for the same ones, and leaves them out.")
  private boolean skipExisting;

  @Option(
      names = "--json",
      description = "Prints {ok, created, new, present, faults, notes} as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    var conventions = new CellConventions(mark, order, yearsFrom, zone);
    var settings =
        new CsvLoad.Settings(
            charset(), separator, conventions, renamed, ignored, skippedRows, batch, skipExisting);
    ServerClient client = server.client().retryingWhileBusy();
    var report = new LoadReport(file);
    try (CsvLoad load = read(client, settings, report)) {
      try (ProgressBar bar = terminal.progress("Comparing")) {
        load.compare(bar);
      }
      try (ProgressBar bar = terminal.progress("Checking")) {
        load.check(bar);
      }
      if (!json) {
        report.notes().forEach(note -> terminal.note(Terminal.escape(note)));
      }
      if (!dryRun && report.errors().isEmpty()) {
        write(load);
      }
      print(load, report);
    }
    return ExitStatus.of(report.errors().isEmpty());
  }

  private CsvLoad read(ServerClient client, CsvLoad.Settings settings, LoadReport report) {
    try (ProgressBar bar = terminal.progress("Reading")) {
      var target = LoadTarget.find(new ManifestLookup(client, terminal), entity);
      return CsvLoad.read(client, target, file, settings, report, bar);
    }
  }

  private Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw terminal.usageError(
          "--encoding: '" + encoding + "' is not known. Try windows-1252 or UTF-16.");
    }
  }

  private void write(CsvLoad load) {
    try (ProgressBar bar = terminal.progress("Creating")) {
      load.write(bar);
    } catch (CommandFailure | RefusedException failure) {
      terminal.note(stopped(load));
      throw failure;
    }
  }

  private static String stopped(CsvLoad load) {
    return "Stopped with %,d of %,d created. Run it again to go on: nothing is repeated."
        .formatted(load.created(), load.newRows());
  }

  private void print(CsvLoad load, LoadReport report) {
    List<LoadReport.RowError> errors = report.errors();
    if (json) {
      terminal.json(
          Json.object()
              .put("ok", errors.isEmpty())
              .put("created", load.created())
              .put("new", load.newRows())
              .put("present", load.present())
              .set("faults", Json.tree(errors))
              .set("notes", Json.tree(report.notes())));
      return;
    }
    errors.forEach(error -> terminal.line(report.describe(error)));
    if (errors.isEmpty()) {
      terminal.line(
          (dryRun
                  ? "No faults. %,d to create, %,d there already. Nothing was written."
                  : "%,d created, %,d there already.")
              .formatted(load.newRows(), load.present()));
    } else if (load.created() > 0) {
      terminal.line(stopped(load));
    } else {
      String count = errors.size() + (errors.size() == 1 ? " fault" : " faults");
      String stopped = report.full() ? ", after which the check stopped" : "";
      terminal.line(count + stopped + ". Nothing was written.");
    }
  }
}

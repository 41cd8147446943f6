package dev.docket.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.cli.csv.Conventions;
import dev.docket.cli.csv.Dates;
import dev.docket.cli.csv.Numbers;
import dev.docket.cli.load.Destination;
import dev.docket.cli.load.Findings;
import dev.docket.cli.load.Load;
import dev.docket.error.RefusedException;
import dev.docket.json.Json;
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
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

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
final class LoadCommand implements Callable<Integer> {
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
  private Numbers.@Nullable Mark mark;

  @Option(
      names = "--dates",
      paramLabel = "dmy|mdy",
      description = "Whether the day or the month comes first in 01/02/2030.")
  private Dates.@Nullable Order order;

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
    var settings =
        new Load.Settings(
            charset(),
            separator,
            new Conventions(mark, order, yearsFrom, zone),
            renamed,
            ignored,
            skippedRows,
            batch,
            skipExisting);
    Client client = server.client().patient();
    var findings = new Findings(file);
    try (Load load = read(client, settings, findings)) {
      try (ProgressBar bar = terminal.progress("Comparing")) {
        load.compare(bar);
      }
      try (ProgressBar bar = terminal.progress("Checking")) {
        load.check(bar);
      }
      if (!json) {
        findings.notes().forEach(note -> terminal.note(Terminal.safe(note)));
      }
      if (!dryRun && findings.faults().isEmpty()) {
        write(load);
      }
      report(load, findings);
    }
    return findings.faults().isEmpty() ? ExitCode.OK : Main.FINDING;
  }

  private Load read(Client client, Load.Settings settings, Findings findings) {
    try (ProgressBar bar = terminal.progress("Reading")) {
      return Load.read(client, destination(client), file, settings, findings, bar);
    }
  }

  private Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw terminal.wrongCall(
          "--encoding: '" + encoding + "' is not known. Try windows-1252 or UTF-16.");
    }
  }

  private Destination destination(Client client) {
    var catalog = new Catalog(client, terminal);
    JsonNode declared = catalog.entity(entity);
    String name = declared.path("entity").asString();
    JsonNode create = catalog.action(name + ".identity.create");
    return new Destination(
        declared,
        create,
        catalog.permittedAction(name + ".identity.update"),
        catalog.readableProjections(declared));
  }

  private void write(Load load) {
    try (ProgressBar bar = terminal.progress("Creating")) {
      load.write(bar);
    } catch (CommandFailure | RefusedException failure) {
      terminal.note(stopped(load));
      throw failure;
    }
  }

  private static String stopped(Load load) {
    return "Stopped with %,d of %,d created. Run it again to go on: nothing is repeated."
        .formatted(load.created(), load.fresh());
  }

  private void report(Load load, Findings findings) {
    List<Findings.Fault> faults = findings.faults();
    if (json) {
      terminal.json(
          Json.object()
              .put("ok", faults.isEmpty())
              .put("created", load.created())
              .put("new", load.fresh())
              .put("present", load.present())
              .set("faults", Json.tree(faults))
              .set("notes", Json.tree(findings.notes())));
      return;
    }
    faults.forEach(fault -> terminal.line(findings.describe(fault)));
    if (faults.isEmpty()) {
      terminal.line(
          (dryRun
                  ? "No faults. %,d to create, %,d there already. Nothing was written."
                  : "%,d created, %,d there already.")
              .formatted(load.fresh(), load.present()));
    } else if (load.created() > 0) {
      terminal.line(stopped(load));
    } else {
      terminal.line(
          faults.size()
              + (faults.size() == 1 ? " fault" : " faults")
              + (findings.full() ? ", after which the check stopped" : "")
              + ". Nothing was written.");
    }
  }
}

package dev.docket.internal.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.csv.CellConventions;
import dev.docket.internal.cli.csv.DateParser;
import dev.docket.internal.cli.csv.NumberParser;
import dev.docket.internal.cli.io.Terminal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    description =
        "Creates instances from a CSV file or a folder of them, once all has been checked, or takes an action for each row. Running it again repeats nothing.",
    footer = {
      "%nExamples, with DOCKET_TOKEN set:",
      "  docket load product products.csv --url http://127.0.0.1:8080",
      "  docket load product products.csv --url http://127.0.0.1:8080 --dry-run",
      "  docket load exported/ --url http://127.0.0.1:8080 --import",
      "  docket load --action product.receive deliveries.csv --url http://127.0.0.1:8080 --key Slip",
      "  docket load product preise.csv --url http://127.0.0.1:8080 --decimal comma --column Preis=price"
    })
public final class LoadCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;
  @Mixin private LoadOptions options;

  @Parameters(
      index = "0",
      paramLabel = "ENTITY|FOLDER",
      description =
          "module.entity, where the module may be left out. Or a folder of files named after entities. With --action, the file alone will do.")
  private String entityOrFolder;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "Its columns are id and the action's inputs, by name or label.")
  private @Nullable Path file;

  @Option(
      names = "--import",
      description =
          "Sends import in place of create: rows arrive in any state, and start no effects.")
  private boolean imports;

  @Option(
      names = "--action",
      paramLabel = "ACTION",
      description =
          "Sends this action once for each row, to the instance that its id or a unique field names.")
  private @Nullable String action;

  @Option(
      names = "--key",
      paramLabel = "HEADING",
      description =
          "With --action: the column that tells rows apart, also across files that overlap.")
  private @Nullable String key;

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

  @Option(
      names = "--ignore",
      paramLabel = "HEADING",
      description = "Leaves a column out, or a file of a folder.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--skip-rows",
      paramLabel = "N",
      split = ",",
      description = "Leaves rows out, by their numbers in a spreadsheet.")
  private Set<Integer> skippedRows = new HashSet<>();

  @Option(
      names = "--skip-where",
      paramLabel = "HEADING=REGEX",
      description = "Leaves out the rows whose whole cell matches, such as debits: 'Amount=-.*'.")
  private Map<String, Pattern> skippedCells = new LinkedHashMap<>();

  @Option(
      names = "--batch",
      paramLabel = "NAME",
      description =
          "Loads rows without an id even if they equal rows that were loaded under another name.")
  private String batch = "";

  @Override
  public Integer call() {
    var settings =
        new CsvSource.Settings(
            charset(),
            separator,
            new CellConventions(mark, order, yearsFrom, zone),
            skippedRows,
            skippedCells);
    if (action != null) {
      return apply(action, settings);
    }
    if (key != null) {
      throw terminal.usageError("--key goes with --action.");
    }
    if (file == null && !Files.isDirectory(Path.of(entityOrFolder))) {
      throw terminal.usageError(
          "'%s' is no folder. Give a folder, or an entity and a file.".formatted(entityOrFolder));
    }
    if (file == null && !(skippedRows.isEmpty() && skippedCells.isEmpty())) {
      throw terminal.usageError("--skip-rows and --skip-where go with a single file.");
    }
    ServerClient client = server.client().retryingWhileBusy();
    var manifest = new ManifestLookup(client, terminal);
    var report = new LoadReport(file == null ? entityOrFolder : file.toString());
    List<LoadSource> sources =
        file == null
            ? folder(manifest, settings, report)
            : List.of(single(file, manifest, settings, report));
    return new Loader(terminal, client, options, batch, report).load(sources);
  }

  private int apply(String written, CsvSource.Settings settings) {
    if (imports) {
      throw terminal.usageError("Give --action or --import, not both.");
    }
    Path path = file == null ? Path.of(entityOrFolder) : file;
    ServerClient client = server.client().retryingWhileBusy();
    var target =
        LoadTarget.ofAction(
            new ManifestLookup(client, terminal), file == null ? null : entityOrFolder, written);
    var source =
        new CsvSource(
            path,
            target,
            new ColumnMatcher(target, renamed, ignored),
            settings,
            new LoadReport(path.toString()));
    return new ActionLoad(terminal, client, options, new ActionRows(source, key, batch)).run();
  }

  private LoadSource single(
      Path path, ManifestLookup manifest, CsvSource.Settings settings, LoadReport report) {
    var target = LoadTarget.find(manifest, entityOrFolder, imports);
    return new CsvSource(
        path, target, new ColumnMatcher(target, renamed, ignored), settings, report);
  }

  /** A {@code --column} applies to the files whose entities have that input. */
  private List<LoadSource> folder(
      ManifestLookup manifest, CsvSource.Settings settings, LoadReport report) {
    List<LoadSource> sources = new ArrayList<>();
    CsvFolder.files(Path.of(entityOrFolder), manifest.manifest().entities(), ignored)
        .forEach(
            (entity, path) -> {
              var target = LoadTarget.find(manifest, entity, imports);
              Map<String, String> own = new LinkedHashMap<>(renamed);
              own.values().removeIf(input -> !ColumnMatcher.hasInput(target, input));
              var matcher = new ColumnMatcher(target, own, ignored);
              sources.add(
                  new CsvSource(path, target, matcher, settings, report.of(path.toString())));
            });
    return sources;
  }

  private Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw terminal.usageError(
          "--encoding: '" + encoding + "' is not known. Try windows-1252 or UTF-16.");
    }
  }
}

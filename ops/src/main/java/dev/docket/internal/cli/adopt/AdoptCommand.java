package dev.docket.internal.cli.adopt;

import static java.util.Objects.requireNonNullElse;

import dev.docket.discovery.Manifest;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.load.LoadOptions;
import dev.docket.internal.cli.load.LoadReport;
import dev.docket.internal.cli.load.LoadSource;
import dev.docket.internal.cli.load.LoadTarget;
import dev.docket.internal.cli.load.Loader;
import dev.docket.internal.cli.program.DeployCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description =
        "Writes a program from a PostgreSQL or H2 database, and can copy its rows. It never writes to that database.",
    footer = {
      "%nExamples:",
      "  docket adopt --from 'jdbc:postgresql://127.0.0.1/shop?user=ann'",
      "  docket adopt --from 'jdbc:h2:./shop;USER=sa' --load --url http://127.0.0.1:8080"
    })
public final class AdoptCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;
  @Mixin private LoadOptions options;

  @Option(
      names = "--from",
      paramLabel = "JDBC_URL",
      description = "Default: DOCKET_FROM, which keeps a password out of the process list.")
  private @Nullable String from;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "A schema to read, as a module. Default: the connection's own.")
  private List<String> schemas = new ArrayList<>();

  @Option(names = "--ignore", paramLabel = "TABLE[.COLUMN]", description = "Leaves it out.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The program's name. Default: the database's.")
  private @Nullable String name;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where the program goes. It is never overwritten. Default: NAME.yaml.")
  private @Nullable Path out;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description =
          "The program's timeZone, in which timestamps without one are read. Default: UTC.")
  private @Nullable ZoneId zone;

  @Option(
      names = "--load",
      description =
          "Copies the rows to --url, and first deploys FILE there if no program is in force.")
  private boolean load;

  @Override
  public Integer call() {
    if (!load && (server.given() || options.dryRun() || options.skipExisting() || options.json())) {
      throw terminal.usageError("--url, --dry-run, --skip-existing and --json go with --load.");
    }
    SourceUrl url = url();
    ServerClient client = load ? server.client().retryingWhileBusy() : null;
    try (var source = new SourceDatabase(url)) {
      String program =
          new Names("program", List.of()).claim(requireNonNullElse(name, source.name()));
      Path file = requireNonNullElse(out, Path.of(program + ".yaml"));
      List<MappedEntity> entities = writeProgram(source, program, file);
      return client == null ? ExitStatus.OK : load(client, file, entities);
    } catch (SQLException failure) {
      throw new CommandFailure("The source cannot be read: " + failure.getMessage());
    }
  }

  private SourceUrl url() {
    String url = from == null ? terminal.variable("DOCKET_FROM") : from;
    if (url == null) {
      throw terminal.usageError("Give --from, or set DOCKET_FROM.");
    }
    try {
      return new SourceUrl(url);
    } catch (IllegalArgumentException malformed) {
      throw terminal.usageError(String.valueOf(malformed.getMessage()));
    }
  }

  private List<MappedEntity> writeProgram(SourceDatabase source, String program, Path file)
      throws SQLException {
    var omissions = new Omissions();
    var skipped = new IgnoredNames(ignored);
    ZoneId programZone = requireNonNullElse(zone, ZoneId.of("UTC"));
    List<Table> tables = new SchemaReader(source, skipped, omissions).read(schemas);
    List<MappedEntity> entities;
    try (ProgressBar bar = terminal.progress("Surveying")) {
      entities =
          new SchemaMapper(source, skipped, omissions).map(tables, program, programZone, bar);
    }
    if (!skipped.unused().isEmpty()) {
      throw terminal.usageError(
          "--ignore: there is no table or column '%s'.".formatted(skipped.unused().get(0)));
    }
    String text = new ProgramWriter(program, programZone, entities, omissions).write();
    omissions.lines().forEach(terminal::note);
    if (zone == null
        && tables.stream()
            .flatMap(table -> table.columns().stream())
            .anyMatch(column -> column.type() == SqlType.LOCAL_TIMESTAMP)) {
      terminal.note(
          "Timestamps without a zone are read in the program's timeZone. See --time-zone.");
    }
    save(file, text, entities.size());
    return entities;
  }

  private void save(Path file, String text, int entities) {
    try {
      if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
        terminal.note("Wrote %s, with %d entities.".formatted(file, entities));
      } else if (load || (Files.isRegularFile(file) && Files.readString(file).equals(text))) {
        terminal.note(file + " exists, and stays as it is.");
      } else {
        throw new CommandFailure(file + " exists. Name another file with --out.");
      }
    } catch (IOException failure) {
      throw new CommandFailure(file + ": cannot be written (" + failure + ")", failure);
    }
  }

  private int load(ServerClient client, Path file, List<MappedEntity> entities) {
    if (client.get("/manifest", Manifest.class).generation() == 0) {
      if (options.dryRun()) {
        throw new CommandFailure("A dry run needs a program in force. Deploy " + file + " first.");
      }
      DeployCommand.deployFirst(client, file);
      terminal.note("Deployed " + file + ".");
    }
    var manifest = new ManifestLookup(client, terminal);
    ZoneId rowZone = requireNonNullElse(zone, ZoneId.of(manifest.manifest().timeZone()));
    var report = new LoadReport("the source");
    List<LoadSource> sources = new ArrayList<>();
    for (MappedEntity entity : entities) {
      String table = entity.table().name();
      if (manifest.manifest().entities().stream()
          .noneMatch(one -> one.entity().equals(entity.fullName()))) {
        throw new CommandFailure(
            "The program in force has no entity %s. Deploy %s, or say --ignore '%s'."
                .formatted(entity.fullName(), file, table));
      }
      var target = LoadTarget.find(manifest, entity.fullName(), true);
      sources.add(new TableSource(entity, target, rowZone, report.of(table)));
    }
    return new Loader(terminal, client, options, "", report).load(sources);
  }
}

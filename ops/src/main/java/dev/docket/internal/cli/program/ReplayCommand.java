package dev.docket.internal.cli.program;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.maintenance.ExportFile;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import dev.docket.value.AnyValue;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "replay",
    description = "Decides recorded requests again, and reports those that come out differently.",
    footer = {
      "%nIt appends nothing to the log and sends nothing. With --url it covers the token's tenant and",
      "needs the role docket:auditor; with --data or --db it covers every tenant.",
      "%nExamples:",
      "  docket replay --data ./data",
      "  docket replay log.ndjson",
      "  docket replay --url http://127.0.0.1:8080 --against stricter.yaml"
    })
public final class ReplayCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private PluginOptions plugins;
  @Mixin private ServerOptions server;
  @Mixin private StoreOptions store;

  @Parameters(paramLabel = "FILE", arity = "0..1", description = "An export, in place of a store.")
  private @Nullable Path file;

  @Option(
      names = "--against",
      paramLabel = "PATH",
      description = "A proposed program, to decide in place of each record's own.")
  private @Nullable Path against;

  @Option(
      names = "--record",
      paramLabel = "ID",
      description = "Only this record. May be repeated. With --data or --db it needs --tenant.")
  private @Nullable List<String> records;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      converter = SinceConverter.class,
      description = "Only records from this time on, or of the last P30D or PT12H.")
  private @Nullable Instant since;

  @Option(
      names = "--tenant",
      paramLabel = "TENANT",
      description = "With --data or --db: only this tenant.")
  private @Nullable String tenant;

  @Option(names = "--json", description = "Prints the report as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    plugins.refuseWith(server);
    if (file != null && (store.given() || server.given())) {
      throw terminal.usageError("Give an export, or a store or server, but not both.");
    }
    if (server.given() && (store.given() || tenant != null)) {
      throw terminal.usageError(
          "With --url, give no --data, --db or --tenant: the token names the tenant.");
    }
    if (records != null && since != null) {
      throw terminal.usageError("Give --record or --since, but not both.");
    }
    if (server.given()) {
      ServerClient client = server.client();
      return replay(
          () -> client.get("/adapters", Installed.class),
          blueprint -> onServer(client, records, blueprint, since));
    }
    if (records != null && tenant == null) {
      throw terminal.usageError("Give the --tenant that the record belongs to.");
    }
    if (file != null) {
      return new ExportFile(file, terminal).inTemporaryStore(plugins.load(), this::replayIn);
    }
    try (DocketAssembly docket = store.openExisting(plugins)) {
      return replayIn(docket);
    }
  }

  private int replayIn(DocketAssembly docket) {
    return replay(docket::installed, blueprint -> inStore(docket, blueprint));
  }

  static ReplayReport onServer(
      ServerClient client,
      @Nullable List<String> records,
      @Nullable JsonNode blueprint,
      @Nullable Instant since) {
    ObjectNode body =
        Json.object()
            .putPOJO("records", records)
            .putPOJO("since", since)
            .set("blueprint", blueprint);
    return client.post("/audit/replay", body, ReplayReport.class);
  }

  private ReplayReport inStore(DocketAssembly docket, @Nullable JsonNode blueprint) {
    try (ProgressBar bar = terminal.progress("Replaying")) {
      if (tenant == null) {
        return docket.replayAllTenants(blueprint, since, bar);
      }
      Actor auditor = Actor.of("command-line", tenant, Roles.AUDITOR);
      return docket
          .directory()
          .holderAmongAll(tenant)
          .orElseGet(docket.logs()::main)
          .replayer()
          .replay(new ReplayRecords(auditor, records, AnyValue.ofNullable(blueprint), since), bar);
    }
  }

  /** Links a proposal here first, where faults can be shown in their own files. */
  private int replay(
      Supplier<Installed> installed, Function<@Nullable JsonNode, ReplayReport> replayer) {
    LinkResult linking =
        against == null ? null : new Linker(installed.get()).link(ProgramSource.read(against));
    if (linking instanceof LinkResult.Refused refused) {
      return CheckCommand.report(terminal, refused, json);
    }
    ReplayReport report = replayer.apply(linking == null ? null : linking.orElseThrow().source());
    if (json) {
      terminal.json(report);
    } else {
      ReplayFormatter.lines(report).forEach(terminal::line);
    }
    return ExitStatus.of(report.agrees());
  }
}

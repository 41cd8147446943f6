package dev.docket.internal.cli.program;

import dev.docket.audit.ReplayReport;
import dev.docket.deployment.DeploymentResult;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.connection.StoreOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.transport.protocol.DeploymentMethods;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "deploy",
    description = "Puts a program in force, unless it would lose, change or invalidate data.",
    footer = {
      "%nExamples:",
      "  docket deploy program.yaml --url http://127.0.0.1:8080 --dry-run --replay --since P30D",
      "  docket deploy program.yaml --url http://127.0.0.1:8080 --if-generation 3",
      "  docket deploy --rollback 2 --url http://127.0.0.1:8080",
      "  docket deploy program.yaml --data ./data        while no server is running"
    })
public final class DeployCommand implements Callable<Integer> {

  @Mixin private Terminal terminal;
  @Mixin private PluginOptions plugins;
  @Mixin private ServerOptions server;
  @Mixin private StoreOptions store;

  @Parameters(paramLabel = "PATH", arity = "0..1", description = "A program's file or folder.")
  private @Nullable Path path;

  @Option(
      names = "--rollback",
      paramLabel = "GENERATION",
      description =
          "Deploys that generation's program in place of PATH, and brings back what was retired since.")
  private @Nullable Long rollback;

  @Option(
      names = "--dry-run",
      description = "Shows the diff and checks the data, and changes nothing.")
  private boolean dryRun;

  @Option(
      names = "--replay",
      description =
          "With --dry-run: also shows which past decisions the program would change. With --url it needs the role docket:auditor too.")
  private boolean replay;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      converter = SinceConverter.class,
      description = "With --replay: only records from this time on, or of the last P30D or PT12H.")
  private @Nullable Instant since;

  @Option(
      names = "--if-generation",
      paramLabel = "N",
      description = "Only if this generation is in force; 0 for none.")
  private @Nullable Long ifGeneration;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "The idempotency key. Default: a new one.")
  private @Nullable String key;

  @Option(names = "--json", description = "Prints the result or the error as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    plugins.refuseWith(server);
    if (server.given() == store.given()) {
      throw terminal.usageError("Give either --url, or --data or --db.");
    }
    if ((path == null) == (rollback == null)) {
      throw terminal.usageError("Give either PATH or --rollback.");
    }
    if (replay && !dryRun) {
      throw terminal.usageError("--replay goes with --dry-run.");
    }
    if (since != null && !replay) {
      throw terminal.usageError("--since goes with --replay.");
    }
    if (server.given()) {
      ServerClient client = server.client();
      return deploy(
          client.get("/adapters", Installed.class),
          call -> client.post("/deployment", call),
          blueprint -> ReplayCommand.onServer(client, null, blueprint, since));
    }
    try (DocketAssembly docket =
        dryRun || rollback != null ? store.openExisting(plugins) : store.open(plugins)) {
      return deploy(
          docket.installed(),
          call -> new DeploymentMethods(docket).answer(StoreOptions.LOCAL_ADMIN, Json.bytes(call)),
          blueprint -> {
            try (ProgressBar bar = terminal.progress("Replaying")) {
              return docket.replayAllTenants(blueprint, since, bar);
            }
          });
    }
  }

  /** Deploys a program on a server that has none. */
  public static void deployFirst(ServerClient client, Path path) {
    LinkResult linking =
        new Linker(client.get("/adapters", Installed.class)).link(ProgramSource.read(path));
    if (linking instanceof LinkResult.Refused refused) {
      throw new CommandFailure(refused.render());
    }
    ObjectNode params =
        Json.object()
            .put("ifGeneration", 0)
            .put("idempotencyKey", UUID.randomUUID().toString())
            .set("blueprint", linking.orElseThrow().source());
    JsonNode error =
        client.post("/deployment", ServerClient.rpcRequest("apply", params)).get("error");
    if (error != null) {
      throw new CommandFailure(path + " was not deployed: " + reason(error));
    }
  }

  /** Links here first, where faults can be shown in their own files. */
  private int deploy(
      Installed installed,
      Function<ObjectNode, JsonNode> endpoint,
      Function<JsonNode, ReplayReport> whatIf) {
    LinkResult linking =
        new Linker(installed).link(path == null ? earlier(endpoint) : ProgramSource.read(path));
    if (linking instanceof LinkResult.Refused refused) {
      return CheckCommand.report(terminal, refused, json);
    }
    EffectiveBlueprint program = linking.orElseThrow();
    if (!json) {
      CheckCommand.warn(terminal, linking);
    }
    JsonNode response;
    try (var progress = new DeploymentProgress(terminal, endpoint)) {
      response = progress.follow(request(program));
    }
    JsonNode error = response.get("error");
    ReplayReport report = replay && error == null ? whatIf.apply(program.source()) : null;
    if (json) {
      if (report != null) {
        ((ObjectNode) response.path("result")).set("replay", Json.tree(report));
      }
      terminal.json(error == null ? response.path("result") : error);
    } else if (error != null) {
      terminal.lines(error.at("/data/code").asString("ERROR") + ": " + reason(error));
    } else {
      show(Json.MAPPER.treeToValue(response.path("result"), DeploymentResult.class), program);
      if (report != null) {
        ReplayFormatter.lines(report).forEach(terminal::line);
      } else if (dryRun) {
        terminal.note("Add --replay to see which past decisions this program would change.");
      }
    }
    return ExitStatus.of(error == null);
  }

  private ProgramSource earlier(Function<ObjectNode, JsonNode> endpoint) {
    JsonNode response =
        endpoint.apply(ServerClient.rpcRequest("get", Json.object().put("generation", rollback)));
    if (response.has("error")) {
      throw new CommandFailure(reason(response.path("error")));
    }
    return ProgramSource.ofJson(response.at("/result/blueprint"));
  }

  private static String reason(JsonNode error) {
    return error.at("/data/details/reason").asString(error.path("message").asString());
  }

  private ObjectNode request(EffectiveBlueprint program) {
    ObjectNode params = Json.object().put("dryRun", dryRun).set("blueprint", program.source());
    if (ifGeneration != null) {
      params.put("ifGeneration", ifGeneration);
    }
    if (!dryRun) {
      params.put("idempotencyKey", key == null ? UUID.randomUUID().toString() : key);
    }
    return ServerClient.rpcRequest("apply", params);
  }

  private void show(DeploymentResult result, EffectiveBlueprint program) {
    List<String> differences = result.diff() == null ? List.of() : result.diff().render();
    differences.forEach(terminal::line);
    result.restated().forEach(restatement -> terminal.line(restatement.render()));
    result.migrated().forEach(field -> field.render().forEach(terminal::line));
    if (result.rollbackTo() != null) {
      terminal.line("This is a rollback to generation " + result.rollbackTo() + ".");
    }
    if (result.deduped()) {
      terminal.line("This key has deployed generation " + result.generation() + " already.");
    } else if (program.revision().equals(result.revision()) && differences.isEmpty()) {
      terminal.line("No change: generation " + result.generation() + " is this program.");
    } else if (dryRun) {
      terminal.line("The data allows this. Nothing was changed.");
    } else {
      terminal.line(
          "Generation %s is in force, revision %s."
              .formatted(result.generation(), result.revision()));
    }
  }
}

package dev.docket.internal.cli.graph;

import dev.docket.admission.AdmissionError;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.PayloadType;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.graph.ClusterConnection.Reply;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.InputFiles;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.request.ProtocolLimits;
import dev.docket.runtime.DocketRuntime;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "graph",
    description = "Verifies, admits and shows a cluster's graph.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {GraphCommand.Plan.class, GraphCommand.Apply.class, GraphCommand.Get.class},
    footer = {
      "%nExamples:",
      "  docket graph plan graph.json --data data --workers workers.json",
      "  docket graph apply graph.json --input input.json --url http://127.0.0.1:8080",
      "  docket graph get --cluster nightly --url http://127.0.0.1:8080"
    })
public final class GraphCommand {
  private GraphCommand() {}

  /** What the three commands share: where the cluster is, and how an answer is shown. */
  abstract static class ClusterSubcommand implements Callable<Integer> {
    @Mixin Terminal terminal;
    @Mixin ClusterOptions options;
    @Mixin private ServerOptions server;

    @Option(names = "--json", description = "Prints the protocol's result, or {error}, as JSON.")
    private boolean json;

    ClusterConnection connect(Supplier<DocketRuntime> open) {
      if (!server.given()) {
        return ClusterConnection.local(options.operator(), options.cluster(), open.get());
      }
      if (options.local()) {
        throw terminal.usageError(
            "With --url, the server and the token settle --data, --db, --workers, --tenant and --subject.");
      }
      return ClusterConnection.remote(server.client(), options.cluster());
    }

    void show(JsonNode answer, Consumer<GraphPrinter> asText) {
      if (json) {
        terminal.json(answer);
      } else {
        asText.accept(new GraphPrinter(terminal));
      }
    }

    int refused(@Nullable Path file, Reply reply) {
      show(
          Json.object().set("error", reply.error()), report -> report.refusal(file, reply.error()));
      return ExitStatus.FINDING;
    }

    static ObjectNode params(GraphSpec graph) {
      return Json.object().set("graph", graph.toJson());
    }

    static Reply dryRun(ClusterConnection connection, GraphSpec graph) {
      return connection.call("apply", params(graph).put("dryRun", true));
    }

    static JsonNode withDiff(Reply reply, Reply dryRun) {
      return ((ObjectNode) reply.result()).deepCopy().set("diff", dryRun.result().path("diff"));
    }
  }

  @Command(
      name = "plan",
      description = "Verifies a graph, and shows what applying it would change.")
  static final class Plan extends ClusterSubcommand {
    @Parameters(paramLabel = "FILE", description = "A graph, as JSON.")
    private Path file;

    @Override
    public Integer call() {
      GraphSpec graph = InputFiles.graph(file);
      try (ClusterConnection connection = connect(options::open)) {
        Reply plan = connection.call("plan", params(graph));
        if (plan.refused()) {
          return refused(file, plan);
        }
        if (!plan.result().path("ok").asBoolean()) {
          show(
              plan.result(), report -> report.diagnostics(file, plan.result().path("diagnostics")));
          return ExitStatus.FINDING;
        }
        Reply dryRun = dryRun(connection, graph);
        if (dryRun.refused()) {
          return refused(file, dryRun);
        }
        show(
            withDiff(plan, dryRun),
            report -> {
              report.bounds(file, plan.result().path("bounds"));
              report.diff(dryRun.result());
            });
        return ExitStatus.OK;
      }
    }
  }

  @Command(name = "apply", description = "Admits a graph, and shows what changed.")
  static final class Apply extends ClusterSubcommand {
    @Parameters(paramLabel = "FILE", description = "A graph, as JSON.")
    private Path file;

    @Option(
        names = "--input",
        paramLabel = "FILE",
        description = "The new run's input, as JSON, unless its type is null.")
    private @Nullable Path input;

    @Option(
        names = "--key",
        paramLabel = "KEY",
        description = "An idempotency key. Default: a new one.")
    private @Nullable String key;

    @Option(
        names = "--if-generation",
        paramLabel = "N",
        description = "Applies only at this generation; 0 for an empty cluster.")
    private @Nullable Long ifGeneration;

    @Override
    public Integer call() {
      if (key != null && !NameRules.isValid(key, ProtocolLimits.MAX_TEXT_LENGTH)) {
        throw terminal.usageError("--key " + NameRules.rule(ProtocolLimits.MAX_TEXT_LENGTH) + ".");
      }
      if (ifGeneration != null && (ifGeneration < 0 || ifGeneration > ProtocolLimits.MAX_INTEGER)) {
        throw terminal.usageError(
            "--if-generation must be from 0 to " + ProtocolLimits.MAX_INTEGER + ".");
      }
      GraphSpec graph = InputFiles.graph(file);
      JsonNode given = input == null ? null : InputFiles.json(input);
      try (ClusterConnection connection = connect(options::open)) {
        Reply dryRun = dryRun(connection, graph);
        if (dryRun.refused()) {
          return refused(file, dryRun);
        }
        Reply applied = apply(connection, graph, given, commitParams(graph, dryRun));
        if (applied.refused()) {
          return refused(file, applied);
        }
        show(
            withDiff(applied, dryRun), report -> report.applied(dryRun.result(), applied.result()));
        return ExitStatus.OK;
      }
    }

    /**
     * Pinning the dry run's generation keeps the diff true to what is replaced. A user's key must
     * mean the same request each time, so with one nothing is pinned.
     */
    private ObjectNode commitParams(GraphSpec graph, Reply dryRun) {
      ObjectNode params =
          params(graph).put("idempotencyKey", key == null ? UUID.randomUUID().toString() : key);
      if (ifGeneration != null) {
        return params.put("ifGeneration", ifGeneration);
      }
      return key == null
          ? params.put("ifGeneration", dryRun.result().path("generation").asLong(0))
          : params;
    }

    /**
     * A changed graph needs an explicit null input, and an unchanged one must not have it. Only the
     * server knows which this is, so both are tried.
     */
    private static Reply apply(
        ClusterConnection connection,
        GraphSpec graph,
        @Nullable JsonNode given,
        ObjectNode params) {
      if (given != null) {
        return connection.call("apply", params.set("input", given));
      }
      if (graph.initialInput() == PayloadType.Primitive.NULL) {
        Reply changed = connection.call("apply", params.deepCopy().putNull("input"));
        if (!changed.is(AdmissionError.SCHEMA_VIOLATION)
            && !changed.is(AdmissionError.IDEMPOTENCY_REUSE)) {
          return changed;
        }
      }
      return connection.call("apply", params);
    }
  }

  @Command(
      name = "get",
      description = "Shows the cluster's status and graph, or how a file differs from that.")
  static final class Get extends ClusterSubcommand {
    @Parameters(
        paramLabel = "FILE",
        arity = "0..1",
        description = "A graph to compare. It is not written to.")
    private @Nullable Path file;

    @Override
    public Integer call() {
      GraphSpec graph = file == null ? null : InputFiles.graph(file);
      try (ClusterConnection connection = connect(options::openExisting)) {
        Reply current = connection.call("get", Json.object());
        if (current.refused()) {
          return refused(file, current);
        }
        return graph == null ? showSpec(current) : showDiff(current, dryRun(connection, graph));
      }
    }

    private int showSpec(Reply current) {
      show(
          current.result(),
          report -> {
            report.status(options.cluster(), current.result().path("status"));
            if (current.result().hasNonNull("spec")) {
              terminal.json(current.result().get("spec"));
            }
          });
      return ExitStatus.OK;
    }

    private int showDiff(Reply current, Reply dryRun) {
      if (dryRun.refused()) {
        return refused(file, dryRun);
      }
      show(
          withDiff(current, dryRun),
          report -> {
            report.status(options.cluster(), current.result().path("status"));
            report.diff(dryRun.result());
          });
      return ExitStatus.OK;
    }
  }
}

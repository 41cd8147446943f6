package dev.docket.internal.transport.protocol;

import dev.docket.admission.ApplyGraph;
import dev.docket.admission.DeleteCluster;
import dev.docket.admission.GetCluster;
import dev.docket.admission.Initialize;
import dev.docket.admission.Mutation;
import dev.docket.admission.Operational;
import dev.docket.admission.PlanGraph;
import dev.docket.admission.ResubmitRun;
import dev.docket.admission.RetryRun;
import dev.docket.admission.Spelled;
import dev.docket.admission.StopRun;
import dev.docket.admission.UpdateRun;
import dev.docket.admission.WatchRun;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.MalformedGraphException;
import dev.docket.identity.Actor;
import dev.docket.internal.transport.rpc.RpcError;
import dev.docket.internal.transport.rpc.RpcParams;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Decodes each method's params into the request of one actor about one cluster. */
public record ClusterRequestDecoder(Actor actor, String cluster) {
  private static final String KEY = "idempotencyKey";
  private static final String GENERATION = "ifGeneration";

  /** Decodes the params of one of the six mutating methods. */
  public Mutation<?> mutation(String method, RpcParams params) {
    return switch (method) {
      case "apply" -> apply(params);
      case "update" -> update(params);
      case "stop" -> stop(params);
      case "retry" -> retry(params);
      case "resubmit" -> resubmit(params);
      case "delete" -> delete(params);
      default -> throw RpcError.METHOD_NOT_FOUND.exception();
    };
  }

  Initialize initialize(RpcParams params) {
    return new Initialize(actor, cluster, params.only("protocolVersion").text("protocolVersion"));
  }

  PlanGraph plan(RpcParams params) {
    return new PlanGraph(actor, cluster, graph(params.only("graph")));
  }

  GetCluster get(RpcParams params) {
    return new GetCluster(
        actor, cluster, params.only("atCursor").nullable("atCursor", params::text));
  }

  WatchRun watch(RpcParams params) {
    params.only("runId", "fromCursor");
    String runId = params.nullable("runId", params::text);
    return new WatchRun(actor, cluster, runId, params.nullable("fromCursor", params::text));
  }

  ApplyGraph apply(RpcParams params) {
    params.only("graph", "input", "dryRun", GENERATION, KEY);
    return new ApplyGraph(
        actor,
        cluster,
        graph(params),
        params.<JsonNode>optional("input", params::value),
        Objects.requireNonNullElse(params.optional("dryRun", params::bool), false),
        params.optional(GENERATION, params::nonNegativeInteger),
        params.optional(KEY, params::text));
  }

  private UpdateRun update(RpcParams params) {
    params.only("labels", "logLevel", "suspended", GENERATION, KEY);
    return new UpdateRun(
        actor,
        cluster,
        params.optional("labels", name -> labels(params.object(name))),
        params.optional("logLevel", name -> constant(params, name, Operational.LogLevel.values())),
        params.optional("suspended", params::bool),
        params.nonNegativeInteger(GENERATION),
        params.text(KEY));
  }

  private StopRun stop(RpcParams params) {
    params.only("mode", GENERATION, KEY);
    var mode = constant(params, "mode", Operational.StopMode.values());
    return new StopRun(
        actor, cluster, mode, params.nonNegativeInteger(GENERATION), params.text(KEY));
  }

  private RetryRun retry(RpcParams params) {
    params.only(GENERATION, KEY);
    return new RetryRun(actor, cluster, params.nonNegativeInteger(GENERATION), params.text(KEY));
  }

  private ResubmitRun resubmit(RpcParams params) {
    params.only(GENERATION, "ifRunId", "replacementInput", KEY);
    long generation = params.nonNegativeInteger(GENERATION);
    String runId = params.text("ifRunId");
    JsonNode input = params.optional("replacementInput", params::value);
    return new ResubmitRun(actor, cluster, generation, runId, input, params.text(KEY));
  }

  private DeleteCluster delete(RpcParams params) {
    params.only(GENERATION, "ifRunId", KEY);
    long generation = params.nonNegativeInteger(GENERATION);
    String runId = params.nullable("ifRunId", params::text);
    return new DeleteCluster(actor, cluster, generation, runId, params.text(KEY));
  }

  static GraphSpec graph(RpcParams params) {
    try {
      return GraphSpec.decode(params.value("graph"));
    } catch (MalformedGraphException malformed) {
      throw RpcParams.violation(malformed.reason());
    }
  }

  private static Map<String, String> labels(RpcParams labels) {
    return labels.names().stream().collect(Collectors.toMap(name -> name, labels::text));
  }

  private static <E extends Spelled> E constant(RpcParams params, String name, E[] constants) {
    List<String> spellings = Stream.of(constants).map(Spelled::spelling).toList();
    return constants[spellings.indexOf(params.oneOf(name, spellings.toArray(String[]::new)))];
  }
}

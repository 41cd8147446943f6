package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.graph.GraphDiff;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import dev.docket.value.AnyValue;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code apply}: admits a graph, or as a dry run shows what that would change.
 *
 * @param input the new run's input. JSON's null is a value; Java's null means that there is none
 */
public record ApplyGraph(
    Actor actor,
    String cluster,
    GraphSpec graph,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue input,
    boolean dryRun,
    @Nullable Long ifGeneration,
    @Nullable String idempotencyKey)
    implements Mutation<ApplyGraph.Result> {

  /** A dry run returns the cluster's current values. Only a dry run has a diff. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Result(
      @Nullable Long generation,
      @Nullable String runId,
      Phase phase,
      boolean deduped,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable GraphDiff diff) {}

  public ApplyGraph {
    graph = ProtocolLimits.checkedGraph(graph);
    input = ProtocolLimits.normalizedInput(input);
    if (ifGeneration != null) {
      ProtocolLimits.requireGeneration(ifGeneration);
    }
    if (idempotencyKey != null) {
      ProtocolLimits.requireText("idempotencyKey", idempotencyKey);
    }
  }

  /** Takes the input as a map, a record, a list or a scalar. */
  public ApplyGraph(
      Actor actor,
      String cluster,
      GraphSpec graph,
      @Nullable Object input,
      boolean dryRun,
      @Nullable Long ifGeneration,
      @Nullable String idempotencyKey) {
    this(
        actor,
        cluster,
        graph,
        ProtocolLimits.normalizedInput(input),
        dryRun,
        ifGeneration,
        idempotencyKey);
  }

  public static ApplyGraph dryRun(Actor actor, String cluster, GraphSpec graph) {
    return new ApplyGraph(actor, cluster, graph, null, true, null, null);
  }

  @Override
  public String method() {
    return "apply";
  }

  @Override
  public ObjectNode params() {
    ObjectNode params = Json.object().set("graph", graph.toJson()).put("dryRun", dryRun);
    if (input != null) {
      params.set("input", Json.tree(input));
    }
    return ifGeneration == null ? params : params.put("ifGeneration", ifGeneration);
  }

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}

package dev.docket.internal.delivery.adapter;

import static java.util.Objects.requireNonNullElse;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.GetCluster;
import dev.docket.admission.Mutation;
import dev.docket.api.Docket;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.action.record.EffectSource;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Threads;
import dev.docket.internal.transport.protocol.ClusterRequestDecoder;
import dev.docket.internal.transport.rpc.RpcException;
import dev.docket.internal.transport.rpc.RpcParams;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * Starts, signals and cancels a run on one of the tenant's clusters: admission's {@code apply},
 * {@code update} and {@code stop}, keyed by the effect's id. {@code operators} says who acts for a
 * tenant.
 */
public record WorkflowAdapter(Docket docket, Function<String, Actor> operators)
    implements BuiltInAdapter {
  private static final Map<String, String> METHODS =
      Map.of("start", "apply", "signal", "update", "cancel", "stop");
  private static final int MAX_GENERATIONS_BACK = 100;

  @Override
  public String name() {
    return "workflow@1";
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public Map<String, Object> features() {
    return Map.of("operations", List.of("start", "signal", "cancel"));
  }

  @Override
  public Outcome deliver(Delivery delivery) throws InterruptedException, ExecutionException {
    // Reads run on the caller's thread, and H2 closes its file if that is interrupted.
    return CompletableFuture.supplyAsync(
            () -> attempt(delivery),
            work -> Threads.named("docket-workflow").newThread(work).start())
        .get();
  }

  private Outcome attempt(Delivery delivery) {
    String method = METHODS.get(delivery.text("operation").orElse(""));
    if (method == null) {
      return Outcome.permanent("PAYLOAD_INVALID", "operation must be start, signal or cancel.");
    }
    Actor actor = operators.apply(delivery.tenant());
    String cluster = delivery.text("cluster").orElse("");
    try {
      return commit(
          new ClusterRequestDecoder(actor, cluster),
          method,
          params(method, delivery, actor, cluster));
    } catch (RefusedException refused) {
      return outcome(refused.problem(), delivery);
    } catch (RpcException malformed) {
      List<String> reasons = Json.tree(malformed.error()).findValuesAsString("reason");
      return Outcome.permanent(
          "PAYLOAD_INVALID", reasons.isEmpty() ? malformed.error().message() : reasons.get(0));
    } catch (JacksonException malformed) {
      return Outcome.permanent("PAYLOAD_INVALID", "graph must be a graph, or its JSON as text.");
    }
  }

  /**
   * If the idempotency key has been used, an earlier attempt committed at an older generation. A
   * receipt is returned only for an identical request, so this tries each older generation in turn.
   */
  private Outcome commit(ClusterRequestDecoder requests, String method, ObjectNode params) {
    long generation = params.path("ifGeneration").asLong(0);
    for (int back = 1; back <= MAX_GENERATIONS_BACK; back++) {
      try {
        Mutation<?> mutation = requests.mutation(method, new RpcParams(params));
        return new Outcome.Delivered(
            ((ObjectNode) Json.tree(docket.call(mutation))).without("deduped"));
      } catch (RefusedException refused) {
        if (!refused.problem().code().equals(AdmissionError.IDEMPOTENCY_REUSE.name())) {
          throw refused;
        }
      }
      if (generation - back < 1) {
        break;
      }
      params.put("ifGeneration", generation - back);
    }
    return Outcome.unreadable("An earlier attempt was committed, and its answer was not found.");
  }

  private ObjectNode params(String method, Delivery delivery, Actor actor, String cluster) {
    ObjectNode params = delivery.payload().deepCopy().without(List.of("operation", "cluster"));
    params.put("idempotencyKey", EffectSource.of(delivery.effectId()));
    delivery.text("graph").ifPresent(text -> params.set("graph", Json.parse(text)));
    if (!method.equals("apply") && !params.has("ifGeneration")) {
      Long current =
          docket.call(new GetCluster(actor, cluster, null)).status().observedGeneration();
      params.put("ifGeneration", requireNonNullElse(current, 0L));
    }
    if (method.equals("stop") && !params.has("mode")) {
      params.put("mode", "drain");
    }
    return params;
  }

  private static Outcome outcome(Problem problem, Delivery delivery) {
    boolean lostRace =
        problem.code().equals(AdmissionError.GENERATION_CONFLICT.name())
            && !delivery.payload().has("ifGeneration");
    String reason = problem.details().text("reason");
    String message = problem.message() + (reason == null ? "" : ": " + reason);
    return problem.retryable() || problem.status() >= 500 || lostRace
        ? Outcome.passing(problem.code(), message)
        : Outcome.permanent(problem.code(), message);
  }
}

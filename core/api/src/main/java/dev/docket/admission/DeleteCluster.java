package dev.docket.admission;

import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code delete}: empties a finished cluster. Its history and receipts stay.
 *
 * @param ifRunId null asserts that there is no run
 */
public record DeleteCluster(
    Actor actor, String cluster, long ifGeneration, @Nullable String ifRunId, String idempotencyKey)
    implements Mutation<DeleteCluster.Result> {

  /** {@code deleted} is false if the cluster was empty already. */
  public record Result(boolean deleted, Phase phase, boolean deduped) {}

  public DeleteCluster {
    ProtocolLimits.requireGeneration(ifGeneration);
    ProtocolLimits.requireText("idempotencyKey", idempotencyKey);
  }

  @Override
  public String method() {
    return "delete";
  }

  @Override
  public ObjectNode params() {
    ObjectNode params = Json.object().put("ifGeneration", ifGeneration);
    return ifRunId == null ? params : params.put("ifRunId", ifRunId);
  }

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}

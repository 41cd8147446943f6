package dev.docket.admission;

import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code retry}: Docket executes no turn, so none has failed and the answer is always a refusal.
 */
public record RetryRun(Actor actor, String cluster, long ifGeneration, String idempotencyKey)
    implements Mutation<Void> {

  public RetryRun {
    ProtocolLimits.requireGeneration(ifGeneration);
    ProtocolLimits.requireText("idempotencyKey", idempotencyKey);
  }

  @Override
  public String method() {
    return "retry";
  }

  @Override
  public ObjectNode params() {
    return Json.object().put("ifGeneration", ifGeneration);
  }

  @Override
  public Class<Void> resultType() {
    return Void.class;
  }
}

package dev.docket.admission;

import dev.docket.admission.Operational.StopMode;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import tools.jackson.databind.node.ObjectNode;

/** {@code stop}: finishes the run. With nothing in flight, either mode does so at once. */
public record StopRun(
    Actor actor, String cluster, StopMode mode, long ifGeneration, String idempotencyKey)
    implements Mutation<StopRun.Result> {

  /** The finished run. */
  public record Result(
      long generation,
      String runId,
      Phase phase,
      StopMode acceptedMode,
      StopMode effectiveMode,
      Operational operational,
      String atCursor,
      boolean deduped) {}

  public StopRun {
    ProtocolLimits.requirePresent("mode", mode);
    ProtocolLimits.requireGeneration(ifGeneration);
    ProtocolLimits.requireText("idempotencyKey", idempotencyKey);
  }

  @Override
  public String method() {
    return "stop";
  }

  @Override
  public ObjectNode params() {
    return Json.object().put("mode", mode.spelling()).put("ifGeneration", ifGeneration);
  }

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}

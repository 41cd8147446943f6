package dev.docket.admission;

import dev.docket.identity.Actor;
import dev.docket.internal.admission.protocol.ProtocolLimits;
import dev.docket.internal.json.ExactJson;
import dev.docket.internal.json.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code resubmit}: starts a new run of a finished cluster's graph, at the same generation.
 *
 * @param replacementInput JSON's null is a value; Java's null keeps the finished run's input
 */
public record ResubmitRun(
    Actor actor,
    String cluster,
    long ifGeneration,
    String ifRunId,
    @ExactJson @Nullable JsonNode replacementInput,
    String idempotencyKey)
    implements Mutation<ResubmitRun.Result> {

  /** The new run. */
  public record Result(
      long generation,
      String priorRunId,
      String runId,
      Phase phase,
      Operational operational,
      String atCursor,
      boolean deduped) {}

  public ResubmitRun {
    ProtocolLimits.requireGeneration(ifGeneration);
    ProtocolLimits.requirePresent("ifRunId", ifRunId);
    ProtocolLimits.requireText("idempotencyKey", idempotencyKey);
    replacementInput = ProtocolLimits.normalizedInput(replacementInput);
  }

  @Override
  public String method() {
    return "resubmit";
  }

  @Override
  public ObjectNode params() {
    ObjectNode params = Json.object().put("ifGeneration", ifGeneration).put("ifRunId", ifRunId);
    return replacementInput == null ? params : params.set("replacementInput", replacementInput);
  }

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}

package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import dev.docket.value.AnyValue;
import org.jspecify.annotations.Nullable;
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
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnyValue replacementInput,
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

  /** Takes the input as a map, a record, a list or a scalar. */
  public ResubmitRun(
      Actor actor,
      String cluster,
      long ifGeneration,
      String ifRunId,
      @Nullable Object replacementInput,
      String idempotencyKey) {
    this(
        actor,
        cluster,
        ifGeneration,
        ifRunId,
        ProtocolLimits.normalizedInput(replacementInput),
        idempotencyKey);
  }

  @Override
  public String method() {
    return "resubmit";
  }

  @Override
  public ObjectNode params() {
    ObjectNode params = Json.object().put("ifGeneration", ifGeneration).put("ifRunId", ifRunId);
    return replacementInput == null
        ? params
        : params.set("replacementInput", Json.tree(replacementInput));
  }

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}

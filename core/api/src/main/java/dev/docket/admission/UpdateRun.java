package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.docket.admission.Operational.LogLevel;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code update}: sets at least one of a run's labels, log level and suspension.
 *
 * @param labels replaces all of the run's labels; null keeps them
 */
public record UpdateRun(
    Actor actor,
    String cluster,
    @JsonSetter(nulls = Nulls.SET) @Nullable Map<String, String> labels,
    @Nullable LogLevel logLevel,
    @Nullable Boolean suspended,
    long ifGeneration,
    String idempotencyKey)
    implements Mutation<UpdateRun.Result> {

  /** The run as the update left it. */
  public record Result(
      long generation,
      String runId,
      Phase phase,
      Operational operational,
      String atCursor,
      boolean deduped) {}

  public UpdateRun {
    ProtocolLimits.requireGeneration(ifGeneration);
    ProtocolLimits.requireText("idempotencyKey", idempotencyKey);
    if (labels == null && logLevel == null && suspended == null) {
      throw AdmissionError.schemaViolation("an update needs labels, logLevel or suspended");
    }
    if (labels != null) {
      if (labels.size() > ProtocolLimits.MAX_LABELS) {
        throw AdmissionError.schemaViolation(
            "a run has at most " + ProtocolLimits.MAX_LABELS + " labels");
      }
      labels.forEach(
          (name, value) -> {
            ProtocolLimits.requireText("a label's name", name);
            ProtocolLimits.requireText("a label's value", value);
          });
      labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    }
  }

  @Override
  public String method() {
    return "update";
  }

  @Override
  public ObjectNode params() {
    ObjectNode params = Json.object().put("ifGeneration", ifGeneration);
    if (labels != null) {
      params.set("labels", Json.tree(labels));
    }
    if (logLevel != null) {
      params.put("logLevel", logLevel.spelling());
    }
    return suspended == null ? params : params.put("suspended", suspended);
  }

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }
}

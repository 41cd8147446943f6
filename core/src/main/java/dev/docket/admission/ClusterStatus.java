package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.error.RefusedException;
import dev.docket.internal.admission.protocol.SequentialId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A cluster's current status. An empty cluster has only a phase. */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record ClusterStatus(
    Phase phase,
    @Nullable Long observedGeneration,
    @Nullable String currentRunId,
    @Nullable String atCursor,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Operational operational) {

  public static final ClusterStatus EMPTY = new ClusterStatus(Phase.EMPTY, null, null, null, null);

  public static ClusterStatus of(long generation, long run, long cursor, Operational operational) {
    return new ClusterStatus(
        operational.phase(),
        generation,
        SequentialId.RUN.id(run),
        SequentialId.CURSOR.id(cursor),
        operational);
  }

  /**
   * Refuses unless the generation is as expected. 0 expects an empty cluster, and null accepts any.
   */
  public void requireGeneration(@Nullable Long expected) {
    if (expected != null && !expected.equals(Objects.requireNonNullElse(observedGeneration, 0L))) {
      throw AdmissionError.GENERATION_CONFLICT.refusal("currentGeneration", observedGeneration);
    }
  }

  /** Refuses unless the current run is as expected. Null expects that there is no run. */
  public void requireRun(@Nullable String expected) {
    if (!Objects.equals(expected, currentRunId)) {
      throw AdmissionError.RUN_CONFLICT.refusal("currentRunId", currentRunId);
    }
  }

  public RefusedException wrongPhase() {
    return AdmissionError.INVALID_PHASE.refusal("currentPhase", phase);
  }
}

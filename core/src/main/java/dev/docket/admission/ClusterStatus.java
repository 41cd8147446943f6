package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.error.RefusedException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a cluster stands. An empty one has a phase and nothing else. */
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
        Counter.RUN.id(run),
        Counter.CURSOR.id(cursor),
        operational);
  }

  /** The compare of compare-and-set: 0 asserts an empty cluster, and null asserts nothing. */
  public void requireGeneration(@Nullable Long expected) {
    if (expected != null && !expected.equals(Objects.requireNonNullElse(observedGeneration, 0L))) {
      throw AdmissionError.GENERATION_CONFLICT.refusal("currentGeneration", observedGeneration);
    }
  }

  /** Here null asserts that there is no run. */
  public void requireRun(@Nullable String expected) {
    if (!Objects.equals(expected, currentRunId)) {
      throw AdmissionError.RUN_CONFLICT.refusal("currentRunId", currentRunId);
    }
  }

  public RefusedException wrongPhase() {
    return AdmissionError.INVALID_PHASE.refusal("currentPhase", phase);
  }
}

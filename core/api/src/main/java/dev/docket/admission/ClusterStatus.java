package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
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
}

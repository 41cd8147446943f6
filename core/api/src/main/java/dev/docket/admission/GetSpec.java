package dev.docket.admission;

import dev.docket.api.Query;
import dev.docket.error.ErrorCode;
import dev.docket.graph.Bounds;
import dev.docket.graph.GraphDiff;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A graph that was once admitted, by its run or by its generation. Generations start again after a
 * delete, so a number means the latest generation that had it.
 */
public record GetSpec(
    Actor actor, String cluster, @Nullable Long generation, @Nullable String runId)
    implements Query<GetSpec.Result>, ClusterRequest<GetSpec.Result> {

  /**
   * The graph, and the apply that admitted it.
   *
   * @param runId the run which that apply started
   * @param diff against the generation before
   */
  public record Result(
      long generation,
      String runId,
      String actor,
      Instant at,
      String identity,
      GraphSpec spec,
      Bounds bounds,
      GraphDiff diff) {}

  public GetSpec {
    if ((generation == null) == (runId == null)) {
      throw ErrorCode.REQUEST_INVALID.refusal("Name either a generation or a run.");
    }
  }
}

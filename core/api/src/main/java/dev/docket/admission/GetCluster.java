package dev.docket.admission;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;

/**
 * {@code get}: the committed graph and status, from one snapshot.
 *
 * @param atCursor asserts the latest cursor; it does not reach into the past
 */
public record GetCluster(Actor actor, String cluster, @Nullable String atCursor)
    implements Query<GetCluster.Result>, ClusterRequest<GetCluster.Result> {

  /** An empty cluster has no spec and no cursor. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Result(@Nullable GraphSpec spec, ClusterStatus status, @Nullable String atCursor) {}
}

package dev.docket.admission;

import dev.docket.api.Query;
import dev.docket.graph.GraphDiff;
import dev.docket.identity.Actor;
import dev.docket.internal.request.ProtocolLimits;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who changed a cluster, when and how, oldest or newest first.
 *
 * @param after an entry's {@code sequence}, or 0 to start with the first
 */
public record ListHistory(Actor actor, String cluster, long after, int limit, boolean newestFirst)
    implements Query<ListHistory.Page>, ClusterRequest<ListHistory.Page> {

  /**
   * One page of changes.
   *
   * @param next the following page's {@code after}, and null on the last
   * @param status the cluster's present one
   */
  public record Page(List<Entry> entries, @Nullable Long next, ClusterStatus status) {}

  /**
   * One change. An apply has the graph's identity and its diff against the generation before.
   *
   * @param params the request's, without its graph, input and key
   */
  public record Entry(
      long sequence,
      String method,
      Values params,
      String actor,
      Instant at,
      long generation,
      String runId,
      String atCursor,
      @Nullable String identity,
      @Nullable GraphDiff diff) {}

  public ListHistory {
    ProtocolLimits.requirePage(limit);
  }

  /** Oldest first. */
  public ListHistory(Actor actor, String cluster, long after, int limit) {
    this(actor, cluster, after, limit, false);
  }
}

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
 * Who changed a cluster, when and how, oldest first.
 *
 * @param after an entry's {@code sequence}, or 0 to start with the first
 */
public record ListHistory(Actor actor, String cluster, long after, int limit)
    implements Query<ListHistory.Page>, ClusterRequest<ListHistory.Page> {

  /** {@code next} is the following page's {@code after}, and null on the last. */
  public record Page(List<Entry> entries, @Nullable Long next) {}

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
}

package dev.docket.admission;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.internal.request.ProtocolLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tenant's clusters that have ever admitted a graph, in the order of their names' bytes. */
public record ListClusters(Actor actor, @Nullable String after, int limit)
    implements Query<ListClusters.Page> {

  /** {@code next} is the following page's {@code after}, and null on the last. */
  public record Page(List<Entry> clusters, @Nullable String next) {}

  /** One cluster. */
  public record Entry(String name, ClusterStatus status) {}

  public ListClusters {
    ProtocolLimits.requirePage(limit);
  }
}

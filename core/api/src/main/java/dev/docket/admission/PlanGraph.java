package dev.docket.admission;

import dev.docket.api.Query;
import dev.docket.graph.Bounds;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.internal.request.ProtocolLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code plan}: verifies a graph, and neither reads nor writes the cluster. */
public record PlanGraph(Actor actor, String cluster, GraphSpec graph)
    implements Query<PlanGraph.Result>, ClusterRequest<PlanGraph.Result> {

  /** A rejection is a result too. Only an approval has bounds. */
  public record Result(boolean ok, List<Diagnostic> diagnostics, @Nullable Bounds bounds) {}

  public PlanGraph {
    graph = ProtocolLimits.checkedGraph(graph);
  }
}

package dev.docket.graph.verify;

import static dev.docket.graph.Diagnostic.Code.INVALID_GRAPH_SHAPE;

import dev.docket.graph.Bounds;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.Profile;
import dev.docket.graph.Verdict;
import dev.docket.graph.WorkerRegistry;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Verifies a graph by the rules of its profile. */
public final class ProfileVerifier implements GraphVerifier {
  private final WorkerRegistry registry;

  public ProfileVerifier(WorkerRegistry registry) {
    this.registry = registry;
  }

  @Override
  public List<String> profiles() {
    return List.of(Profile.SINGLE_WORKER.id());
  }

  @Override
  public Verdict verify(GraphSpec graph) {
    var report = new Report();
    if (graph.profile() != Profile.SINGLE_WORKER
        || !(graph.root() instanceof Executable step)
        || step.verifier() != null) {
      report.add(
          INVALID_GRAPH_SHAPE,
          DiagnosticPath.GRAPH.field("profile"),
          "only a single-worker graph of one step is supported");
      return report.rejection();
    }
    var workers = new WorkerPass(registry, graph.profile(), report);
    workers.check(step, DiagnosticPath.GRAPH.field("root").node(step.name()));
    if (report.size() > 0) {
      return report.rejection();
    }
    var bounds =
        new Bounds(
            new Bounds.Acyclic(List.of(step.name())),
            1,
            1,
            new TreeMap<>(Map.of(step.name(), step.attempts())));
    return new Verdict.Verified(new CompiledGraph(graph, bounds), workers.used());
  }
}

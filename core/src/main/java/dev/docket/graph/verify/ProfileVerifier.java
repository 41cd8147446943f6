package dev.docket.graph.verify;

import dev.docket.graph.Bounds;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.Profile;
import dev.docket.graph.Verdict;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Verifies a graph by the rules of its profile. It keeps nothing between graphs. */
public final class ProfileVerifier implements GraphVerifier {
  private final WorkerRegistry registry;

  public ProfileVerifier(WorkerRegistry registry) {
    this.registry = registry;
  }

  @Override
  public List<String> profiles() {
    return Stream.of(Profile.values()).map(Profile::id).toList();
  }

  @Override
  public Verdict verify(GraphSpec graph) {
    var report = new Report();
    try {
      return runPasses(graph, report);
    } catch (Budget.Exhausted limit) {
      return report.cutShort(limit);
    }
  }

  private Verdict runPasses(GraphSpec graph, Report report) {
    var outline = new Outline(graph.root());
    var budget = new Budget();
    var types = new Types(budget);
    Optional<Bounds> bounds;
    if (isSingleWorker(graph)) {
      bounds = new BoundsPass(outline, report).bounds(List.of(graph.root().name()));
    } else {
      new ShapePass(report).check(graph.profile(), outline);
      List<String> order = new ReferencePass(outline, report).order();
      bounds = new BoundsPass(outline, report).bounds(order);
      new FlowPass(outline, graph.initialInput(), types, report, budget).check();
    }
    if (!report.isEmpty()) {
      return report.rejection();
    }
    List<WorkerDescriptor> workers =
        new WorkerPass(registry, graph.profile(), types, report).check(outline);
    return report.isEmpty()
        ? new Verdict.Verified(new CompiledGraph(graph, bounds.orElseThrow()), workers)
        : report.rejection();
  }

  /** Such a graph has no structure to check. Any other that claims the profile is refused. */
  private static boolean isSingleWorker(GraphSpec graph) {
    return graph.profile() == Profile.SINGLE_WORKER
        && graph.root() instanceof Executable root
        && root.verifier() == null;
  }
}

package dev.docket.internal.admission.verifier;

import dev.docket.graph.Bounds;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.Profile;
import dev.docket.graph.Verdict;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.verifier.flow.FlowPass;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeIndex;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import dev.docket.internal.admission.verifier.support.VerifierBudget;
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
    var report = new DiagnosticReport();
    try {
      return runPasses(graph, report);
    } catch (VerifierBudget.Exhausted limit) {
      return report.truncatedRejection(limit);
    }
  }

  private Verdict runPasses(GraphSpec graph, DiagnosticReport report) {
    var nodeIndex = new NodeIndex(graph.root());
    var budget = new VerifierBudget();
    var types = new SubtypeChecker(budget);
    Optional<Bounds> bounds;
    if (isSingleWorker(graph)) {
      bounds = new BoundsPass(nodeIndex, report).bounds(List.of(graph.root().name()));
    } else {
      new ShapePass(report).check(graph.profile(), nodeIndex);
      List<String> order = new ReferencePass(nodeIndex, report).order();
      bounds = new BoundsPass(nodeIndex, report).bounds(order);
      new FlowPass(nodeIndex, graph.initialInput(), types, report, budget).check();
    }
    if (!report.isEmpty()) {
      return report.rejection();
    }
    List<WorkerDescriptor> workers =
        new WorkerPass(registry, graph.profile(), types, report).check(nodeIndex);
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

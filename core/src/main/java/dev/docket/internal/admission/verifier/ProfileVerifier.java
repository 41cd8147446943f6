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
import dev.docket.internal.admission.verifier.support.PassContext;
import dev.docket.internal.admission.verifier.support.VerifierBudget;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Verifies a graph by the rules of its profile, in five passes: shape, references, bounds, flow and
 * workers. It keeps nothing between graphs.
 */
public record ProfileVerifier(WorkerRegistry registry) implements GraphVerifier {

  @Override
  public List<String> profiles() {
    return Stream.of(Profile.values()).map(Profile::id).toList();
  }

  @Override
  public Verdict verify(GraphSpec graph) {
    var context = PassContext.of(graph);
    try {
      return runPasses(context);
    } catch (VerifierBudget.Exhausted limit) {
      return context.report().truncatedRejection(limit);
    }
  }

  /** Each pass adds its errors to the report. Workers are looked up only for a sound structure. */
  private Verdict runPasses(PassContext context) {
    DiagnosticReport report = context.report();
    GraphSpec graph = context.graph();
    Optional<Bounds> bounds =
        isSingleWorker(graph)
            ? new BoundsPass(context.nodeIndex(), context.report())
                .bounds(List.of(graph.root().name()))
            : checkStructure(context);
    List<WorkerDescriptor> workers =
        report.isEmpty() ? new WorkerPass(context, registry).check() : List.of();
    return report.isEmpty()
        ? new Verdict.Verified(new CompiledGraph(graph, bounds.orElseThrow()), workers)
        : report.rejection();
  }

  private static Optional<Bounds> checkStructure(PassContext context) {
    new ShapePass(context).check();
    List<String> order = new ReferencePass(context).order();
    Optional<Bounds> bounds = new BoundsPass(context.nodeIndex(), context.report()).bounds(order);
    new FlowPass(context).check();
    return bounds;
  }

  /** Such a graph has no structure to check. Any other that claims the profile is refused. */
  private static boolean isSingleWorker(GraphSpec graph) {
    return graph.profile() == Profile.SINGLE_WORKER
        && graph.root() instanceof Executable root
        && root.verifier() == null;
  }
}

package dev.docket.internal.admission.verifier.support;

import dev.docket.graph.GraphSpec;

/** What all passes share while they verify one graph. */
public record PassContext(
    GraphSpec graph,
    NodeIndex nodeIndex,
    SubtypeChecker types,
    DiagnosticReport report,
    VerifierBudget budget) {
  public static PassContext of(GraphSpec graph) {
    var budget = new VerifierBudget();
    return new PassContext(
        graph,
        new NodeIndex(graph.root()),
        new SubtypeChecker(budget),
        new DiagnosticReport(),
        budget);
  }
}

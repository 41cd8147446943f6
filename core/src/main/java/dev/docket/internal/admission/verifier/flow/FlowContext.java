package dev.docket.internal.admission.verifier.flow;

import dev.docket.graph.Diagnostic;
import dev.docket.graph.DiagnosticPath;
import dev.docket.internal.admission.verifier.cases.CaseEnumerator;
import dev.docket.internal.admission.verifier.cases.ControlConditions;
import dev.docket.internal.admission.verifier.cases.TermTable;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeIndex;
import dev.docket.internal.admission.verifier.support.PassContext;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import dev.docket.internal.admission.verifier.support.VerifierBudget;

/** The tables and services that the parts of the flow pass share while they walk one graph. */
record FlowContext(
    NodeIndex nodeIndex,
    SubtypeChecker types,
    TermTable terms,
    ControlConditions control,
    CaseEnumerator cases,
    DefinitionStack definitions,
    PendingWrites pending,
    DiagnosticReport report,
    VerifierBudget budget) {

  static FlowContext of(PassContext shared) {
    NodeIndex nodeIndex = shared.nodeIndex();
    VerifierBudget budget = shared.budget();
    var terms = new TermTable(nodeIndex);
    var control = new ControlConditions();
    return new FlowContext(
        nodeIndex,
        shared.types(),
        terms,
        control,
        new CaseEnumerator(terms, control, shared.report(), budget),
        new DefinitionStack(shared.graph().initialInput(), budget),
        new PendingWrites(nodeIndex, budget),
        shared.report(),
        budget);
  }

  void error(Diagnostic.Code code, DiagnosticPath path, String message, String... relatedNodes) {
    report.add(code, path, message, relatedNodes);
  }
}

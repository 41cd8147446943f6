package dev.docket.internal.admission.verifier.flow;

import dev.docket.graph.PayloadType;
import dev.docket.internal.admission.verifier.cases.CaseEnumerator;
import dev.docket.internal.admission.verifier.cases.ControlConditions;
import dev.docket.internal.admission.verifier.cases.TermTable;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeIndex;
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

  static FlowContext of(
      NodeIndex nodeIndex,
      PayloadType initialInput,
      SubtypeChecker types,
      DiagnosticReport report,
      VerifierBudget budget) {
    var terms = new TermTable(nodeIndex);
    var control = new ControlConditions();
    return new FlowContext(
        nodeIndex,
        types,
        terms,
        control,
        new CaseEnumerator(terms, control, report, budget),
        new DefinitionStack(initialInput, budget),
        new PendingWrites(nodeIndex, budget),
        report,
        budget);
  }
}

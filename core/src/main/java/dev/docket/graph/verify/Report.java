package dev.docket.graph.verify;

import dev.docket.graph.Diagnostic;
import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.Verdict;
import java.util.ArrayList;
import java.util.List;

/** The faults found so far. */
final class Report {
  private final List<Diagnostic> diagnostics = new ArrayList<>();

  void add(Diagnostic.Code code, DiagnosticPath path, String message, String... relatedNodes) {
    diagnostics.add(Diagnostic.error(code, message, path, List.of(relatedNodes)));
  }

  int size() {
    return diagnostics.size();
  }

  Verdict rejection() {
    return new Verdict.Rejected(diagnostics.stream().sorted(Diagnostic.ORDER).toList());
  }
}

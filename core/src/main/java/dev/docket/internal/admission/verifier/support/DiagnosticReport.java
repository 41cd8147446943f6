package dev.docket.internal.admission.verifier.support;

import static dev.docket.graph.Diagnostic.Code.CEILING_EXCEEDED;

import dev.docket.graph.Diagnostic;
import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.Verdict;
import java.util.ArrayList;
import java.util.List;

/**
 * The diagnostics found so far. Their number is capped, since some rules report pairs of nodes and
 * the report could be far larger than its graph.
 */
public final class DiagnosticReport {
  public static final DiagnosticPath ROOT = DiagnosticPath.GRAPH.field("root");

  private static final int MAX_DIAGNOSTICS = 16_384;

  /** Path segments and related nodes, over all diagnostics. */
  private static final int MAX_PARTS = 262_144;

  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private int parts;

  public void add(
      Diagnostic.Code code, DiagnosticPath path, String message, String... relatedNodes) {
    var diagnostic = Diagnostic.error(code, message, path, List.of(relatedNodes));
    parts += path.length() + diagnostic.relatedNodes().size();
    if (diagnostics.size() == MAX_DIAGNOSTICS || parts > MAX_PARTS) {
      throw new VerifierBudget.Exhausted("the graph has too many faults to list");
    }
    diagnostics.add(diagnostic);
  }

  public int size() {
    return diagnostics.size();
  }

  public boolean isEmpty() {
    return diagnostics.isEmpty();
  }

  public Verdict rejection() {
    return new Verdict.Rejected(diagnostics.stream().sorted(Diagnostic.ORDER).toList());
  }

  /**
   * Rejects with the diagnostics found before the limit, and one that says the list may be
   * incomplete.
   */
  public Verdict truncatedRejection(VerifierBudget.Exhausted limit) {
    diagnostics.add(
        Diagnostic.error(
            CEILING_EXCEEDED, "verification stopped: " + limit.getMessage(), ROOT, List.of()));
    return rejection();
  }
}

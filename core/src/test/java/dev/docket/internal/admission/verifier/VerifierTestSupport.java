package dev.docket.internal.admission.verifier;

import static dev.docket.testing.TestGraphs.check;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.graph;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.succeed;
import static dev.docket.testing.TestGraphs.workersOf;
import static dev.docket.testing.TestGraphs.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.graph.Bounds;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.Verdict;
import dev.docket.testing.TestGraphs.Node;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the verifier and shortens each diagnostic to its code, the end of its path and its nodes.
 */
public final class VerifierTestSupport {
  private VerifierTestSupport() {}

  public static Verdict verify(GraphSpec graph) {
    return new ProfileVerifier(workersOf(graph)).verify(graph);
  }

  /** A graph of these nodes in a seq named {@code main}, and then {@code succeed}. */
  static GraphSpec thenSucceed(String state, Node... nodes) {
    List<Node> children = new ArrayList<>(List.of(nodes));
    children.add(succeed("done"));
    return graph(state, seq("main", children));
  }

  public static List<String> faults(String state, Node... nodes) {
    return faults(verify(thenSucceed(state, nodes)));
  }

  public static List<String> faults(Verdict verdict) {
    return verdict instanceof Verdict.Rejected rejected
        ? rejected.diagnostics().stream().map(VerifierTestSupport::brief).toList()
        : List.of();
  }

  static Bounds bounds(String state, Node... nodes) {
    Verdict verdict = verify(thenSucceed(state, nodes));
    assertThat(faults(verdict)).isEmpty();
    return ((Verdict.Verified) verdict).compiled().bounds();
  }

  /** A choice that goes on, by one step or another, whether or not the guard holds. */
  static Node either(String name, ObjectNode guard) {
    return choice(name).when(guard, step(name + "Then")).otherwise(step(name + "Else"));
  }

  /** A choice that fails the run if the guard holds. */
  public static Node stopIf(String name, ObjectNode guard) {
    return choice(name).when(guard, fail(name + "Stop")).otherwise(step(name + "Go"));
  }

  /** A seq that completes only if its write succeeded, and promotes it. */
  public static Node checkedWrite(String name, String target, String type) {
    return seq(name + "Seq", writer(name, target, type), check(name)).promotes(target);
  }

  private static String brief(Diagnostic diagnostic) {
    String path = diagnostic.path().toString();
    return diagnostic.code().id()
        + " "
        + path.substring(path.lastIndexOf('@') + 1)
        + " "
        + diagnostic.relatedNodes();
  }
}

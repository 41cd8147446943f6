package dev.docket.graph.verify;

import static dev.docket.testing.Graphs.check;
import static dev.docket.testing.Graphs.choice;
import static dev.docket.testing.Graphs.fail;
import static dev.docket.testing.Graphs.graph;
import static dev.docket.testing.Graphs.seq;
import static dev.docket.testing.Graphs.step;
import static dev.docket.testing.Graphs.succeed;
import static dev.docket.testing.Graphs.workersOf;
import static dev.docket.testing.Graphs.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.graph.Bounds;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.Verdict;
import dev.docket.testing.Graphs.Node;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the verifier and shortens each diagnostic to its code, the end of its path and its nodes.
 */
final class Verifying {
  private Verifying() {}

  static Verdict verify(GraphSpec graph) {
    return new ProfileVerifier(workersOf(graph)).verify(graph);
  }

  /** A graph of these nodes in a seq named {@code main}, and then {@code succeed}. */
  static GraphSpec thenSucceed(String state, Node... nodes) {
    List<Node> children = new ArrayList<>(List.of(nodes));
    children.add(succeed("done"));
    return graph(state, seq("main", children));
  }

  static List<String> faults(String state, Node... nodes) {
    return faults(verify(thenSucceed(state, nodes)));
  }

  static List<String> faults(Verdict verdict) {
    return verdict instanceof Verdict.Rejected rejected
        ? rejected.diagnostics().stream().map(Verifying::brief).toList()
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
  static Node stopIf(String name, ObjectNode guard) {
    return choice(name).when(guard, fail(name + "Stop")).otherwise(step(name + "Go"));
  }

  /** A seq that completes only if its write succeeded, and promotes it. */
  static Node checkedWrite(String name, String target, String type) {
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

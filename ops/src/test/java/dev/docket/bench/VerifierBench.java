package dev.docket.bench;

import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.Verdict;
import dev.docket.internal.admission.verifier.ProfileVerifier;
import dev.docket.testing.LargeGraphs;
import dev.docket.testing.TestGraphs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Times the graph verifier, warm, on several shapes at the node ceiling and at a tenth of it. Each
 * figure is the median of 15 runs after 15 that are thrown away. Decoding is not included.
 */
public final class VerifierBench {
  private static final int CEILING_NODES = 4096;
  private static final int RUNS = 15;

  private VerifierBench() {}

  public static void main(String[] arguments) {
    System.out.println("| Shape | Nodes | ms | Nodes | ms | Growth |");
    System.out.println("| --- | ---: | ---: | ---: | ---: | ---: |");
    for (LargeGraphs shape : LargeGraphs.values()) {
      GraphSpec large = shape.of(CEILING_NODES);
      GraphSpec small = shape.of(CEILING_NODES / 10);
      double largeMs = medianMs(large);
      double smallMs = medianMs(small);
      String name = shape.name().toLowerCase(Locale.ROOT).replace('_', ' ');
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %.1f | %d | %.1f | %.1fx |%n",
          name,
          nodes(small),
          smallMs,
          nodes(large),
          largeMs,
          largeMs / smallMs);
    }
  }

  private static double medianMs(GraphSpec graph) {
    var verifier = new ProfileVerifier(TestGraphs.workersOf(graph));
    long[] nanos = new long[2 * RUNS];
    for (int run = 0; run < nanos.length; run++) {
      long start = System.nanoTime();
      Verdict verdict = verifier.verify(graph);
      nanos[run] = System.nanoTime() - start;
      if (verdict instanceof Verdict.Rejected rejected) {
        throw new IllegalStateException(
            "a benchmark graph was rejected: " + rejected.diagnostics().get(0));
      }
    }
    Arrays.sort(nanos, RUNS, nanos.length);
    return nanos[RUNS + RUNS / 2] / 1e6;
  }

  private static int nodes(GraphSpec graph) {
    List<GraphNode> nodes = new ArrayList<>();
    graph.root().visit(nodes::add);
    return nodes.size();
  }
}

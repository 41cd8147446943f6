package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.graph.Diagnostic;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.Verdict;
import dev.docket.testing.RandomGraph;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RandomGraphsTest {
  @Property(tries = 400, seed = "21")
  void anyWellFormedGraphGetsOneRepeatableVerdict(@ForAll long seed) {
    GraphSpec graph = GraphSpec.decode(RandomGraph.json(new Random(seed), true));
    Verdict verdict = verify(graph);
    assertThat(verify(GraphSpec.decode(graph.toJson()))).isEqualTo(verdict);
    if (verdict instanceof Verdict.Rejected rejected) {
      assertThat(rejected.diagnostics()).isNotEmpty().isSortedAccordingTo(Diagnostic.ORDER);
    }
  }
}

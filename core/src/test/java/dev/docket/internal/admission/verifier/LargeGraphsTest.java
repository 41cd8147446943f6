package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.bounds;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.either;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static dev.docket.testing.LargeGraphs.fields;
import static dev.docket.testing.LargeGraphs.names;
import static dev.docket.testing.LargeGraphs.times;
import static dev.docket.testing.TestGraphs.all;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.graphJson;
import static dev.docket.testing.TestGraphs.in;
import static dev.docket.testing.TestGraphs.kOfMap;
import static dev.docket.testing.TestGraphs.loop;
import static dev.docket.testing.TestGraphs.map;
import static dev.docket.testing.TestGraphs.not;
import static dev.docket.testing.TestGraphs.par;
import static dev.docket.testing.TestGraphs.says;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.succeed;
import static dev.docket.testing.TestGraphs.verifier;
import static dev.docket.testing.TestGraphs.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphDiff;
import dev.docket.graph.GraphSpec;
import dev.docket.internal.admission.verifier.flow.FlowPass;
import dev.docket.internal.admission.verifier.support.PassContext;
import dev.docket.internal.admission.verifier.support.VerifierBudget;
import dev.docket.internal.json.Json;
import dev.docket.testing.LargeGraphs;
import dev.docket.testing.TestGraphs.Node;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.node.ObjectNode;

class LargeGraphsTest {
  private static final long LARGEST = (1L << 53) - 1;

  @ParameterizedTest
  @EnumSource
  void everyShapeVerifiesAtTheNodeCeiling(LargeGraphs shape) {
    assertThat(faults(verify(shape.of(4096)))).isEmpty();
  }

  @Test
  void theDeepestGraphsThatDecodeFitOnAnOrdinaryStack() throws Exception {
    ObjectNode guard = failed("s");
    Node loops = step("deepest");
    String type = "null";
    for (int i = 0; i < 190; i++) {
      guard = not(guard);
      loops = loop("l" + i, 1, loops);
      type = "[" + type + "]";
    }
    ObjectNode json =
        graphJson(
            type, seq("main", step("s"), either("c", guard), loops.state("null"), succeed("done")));
    var task =
        new FutureTask<>(
            () -> {
              GraphSpec graph = GraphSpec.decode(Json.parse(Json.text(GraphSpec.decode(json))));
              var compiled = new CompiledGraph(graph, bounds("null"));
              assertThat(compiled.identity()).hasSize(64);
              assertThat(GraphDiff.between(compiled, compiled).changed()).isEmpty();
              return faults(verify(graph));
            });
    new Thread(null, task, "ordinary-stack", 1 << 20).start();
    assertThat(task.get()).contains("ceiling_exceeded deepest [deepest]");
  }

  @Test
  void aChoiceMayHaveThousandsOfLiveBranches() {
    Node choice = choice("c").otherwise(fail("f"));
    String[] labels = names("l", 4000);
    Stream.of(labels).forEach(label -> choice.when(says("v", label), step(label)));
    assertThat(faults("null", verifier("v").signal("verdict", String.join("|", labels)), choice))
        .isEmpty();
  }

  @Test
  void astronomicalCaseCountsAreRefusedWithoutBeingListed() {
    Node wide = verifier("v");
    String labels = String.join("|", names("l", 4096));
    Stream.of(names("s", 8)).forEach(signal -> wide.signal(signal, labels));
    ObjectNode everySignal =
        all(
            Stream.of(names("s", 8))
                .map(signal -> in("v.signal." + signal, "l0"))
                .toArray(ObjectNode[]::new));
    assertThat(faults("null", wide, either("c", everySignal)))
        .containsExactly("ceiling_exceeded c/branches []");
    assertThat(
            faults(
                "{items:[null]}",
                map("m", LARGEST, step("s")),
                either("c", kOfMap(LARGEST, "s.error", "crash"))))
        .contains("ceiling_exceeded c/branches []");
  }

  @Test
  void oneWideTypeMayMeetThousandsOfOthers() {
    Node[] writers =
        times(4000, i -> writer("w" + i, "x", "{f" + i + ":integer}")).toArray(Node[]::new);
    assertThat(faults("{x?:" + fields(10_000, "?:number") + "}", writers)).isEmpty();
  }

  @Test
  void millionsOfConflictsAreCutShortAndTheReportSaysSo() {
    List<String> faults =
        faults("{x?:integer}", par("p", times(4000, i -> writer("w" + i, "x", "integer"))));
    assertThat(faults).hasSize(16_385).startsWith("ceiling_exceeded root []");
  }

  @Test
  void theWalkStopsOnceItsBudgetIsSpent() {
    var context = PassContext.of(LargeGraphs.MANY_WRITES.of(400));
    context.budget().chargeSteps((1L << 31) - 10_000);
    assertThatThrownBy(new FlowPass(context)::check)
        .isInstanceOf(VerifierBudget.Exhausted.class)
        .hasMessageContaining("steps to verify");
  }
}

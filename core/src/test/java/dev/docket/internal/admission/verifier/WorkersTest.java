package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.thenSucceed;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static dev.docket.testing.TestGraphs.descriptor;
import static dev.docket.testing.TestGraphs.graphJson;
import static dev.docket.testing.TestGraphs.payloadType;
import static dev.docket.testing.TestGraphs.reader;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.succeed;
import static dev.docket.testing.TestGraphs.verifier;
import static dev.docket.testing.TestGraphs.workersOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.graph.Bounds;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.Profile;
import dev.docket.graph.Verdict;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.graph.WorkerRegistry;
import dev.docket.testing.TestGraphs.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private static List<String> against(Node node, Node worker) {
    return faults(
        new ProfileVerifier(workersOf(thenSucceed("{n:integer}", worker)))
            .verify(thenSucceed("{n:integer}", node)));
  }

  private static GraphSpec singleWorker(Node root) {
    return GraphSpec.decode(graphJson("null", root).put("profile", Profile.SINGLE_WORKER.id()));
  }

  @Test
  void inputFlowsToTheWorkerAndOutputFromIt() {
    assertThat(
            against(
                reader("a", "state.n", "integer").output("number"),
                step("a").input("{value:number}").output("integer")))
        .isEmpty();
    assertThat(
            against(
                reader("a", "state.n", "number").output("integer"),
                step("a").input("{value:integer}").output("number")))
        .containsExactly("schema_safety a [a]", "schema_safety a [a]");
  }

  @Test
  void aNodeMayDeclareMoreSignalsAndLabelsButNotFewer() {
    assertThat(
            against(
                verifier("v").signal("verdict", "yes|no|maybe").signal("extra", "x"),
                verifier("v")))
        .isEmpty();
    assertThat(
            against(
                verifier("v"), verifier("v").signal("verdict", "yes|maybe").signal("extra", "x")))
        .containsExactly("schema_safety v [v]", "schema_safety v [v]");
  }

  @Test
  void stepsAndVerifiersNeedTheirOwnKindOfWorker() {
    assertThat(against(step("a"), verifier("a"))).containsExactly("invalid_graph_shape a [a]");
    assertThat(against(verifier("a"), step("a"))).containsExactly("invalid_graph_shape a [a]");
  }

  @Test
  void workersAreLookedUpOnlyOnceTheStructureIsSound() {
    assertThat(against(step("a").with("attempts", 101), step("other")))
        .containsExactly("ceiling_exceeded a/attempts [a]");
  }

  @Test
  void aRegistryThatMisbehavesIsNotBelieved() {
    var nothing = payloadType("null");
    var other =
        descriptor(
            "other@1",
            new WorkerDescriptor.Contract(nothing, nothing, null, WorkerDescriptor.ERRORS));
    var invalid =
        descriptor(
            "a@1",
            new WorkerDescriptor.Contract(payloadType("string"), nothing, null, List.of("crash")));
    for (WorkerDescriptor answer : List.of(other, invalid)) {
      assertThat(
              faults(
                  new ProfileVerifier(worker -> Optional.of(answer))
                      .verify(thenSucceed("null", step("a")))))
          .containsExactly("invalid_graph_shape a [a]");
    }
  }

  @Test
  void theVerdictHoldsEachDescriptorUsedOnce() {
    var verified =
        (Verdict.Verified)
            verify(thenSucceed("null", step("b"), step("a"), step("c").with("worker", "a@1")));
    assertThat(verified.workers())
        .extracting(WorkerDescriptor::worker)
        .containsExactly("a@1", "b@1");
  }

  @Test
  void aSingleWorkerGraphIsOneStepThatFitsItsWorker() {
    var verified =
        (Verdict.Verified) verify(singleWorker(step("a").input("string").with("attempts", 3)));
    assertThat(verified.compiled().bounds())
        .isEqualTo(
            new Bounds(new Bounds.Acyclic(List.of("a")), 1, 1, new TreeMap<>(Map.of("a", 3L))));
    assertThat(
            faults(
                new ProfileVerifier(WorkerRegistry.of(List.of())).verify(singleWorker(step("a")))))
        .containsExactly("invalid_graph_shape a [a]");
  }

  @Test
  void anyOtherRootIsRefusedAtTheProfileAndStillAnalysed() {
    assertThat(faults(verify(singleWorker(seq("main", step("a"), succeed("done"))))))
        .containsExactly("invalid_graph_shape profile []");
    assertThat(faults(verify(singleWorker(verifier("v")))))
        .containsExactly("invalid_graph_shape profile []", "reachability root [v]");
  }

  @Test
  void theFullProfileIsListedFirst() {
    assertThat(new ProfileVerifier(WorkerRegistry.of(List.of())).profiles())
        .containsExactly("openengine.graph.full/v1", "openengine.graph.single-worker/v1");
  }
}

package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.bounds;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.either;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.thenSucceed;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static dev.docket.testing.LargeGraphs.times;
import static dev.docket.testing.TestGraphs.any;
import static dev.docket.testing.TestGraphs.check;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.loop;
import static dev.docket.testing.TestGraphs.map;
import static dev.docket.testing.TestGraphs.par;
import static dev.docket.testing.TestGraphs.says;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.verifier;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.graph.Bounds;
import dev.docket.graph.Verdict;
import dev.docket.internal.json.Json;
import dev.docket.testing.TestGraphs.Node;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ShapeAndBoundsTest {
  private static final String ITEMS = "{items:[null]}";
  private static final long LARGEST = (1L << 53) - 1;

  @Test
  void laterDiagnosticsAboutARepeatedNameUseTheFirstBearersPath() {
    var rejected =
        (Verdict.Rejected) verify(thenSucceed("null", step("a"), step("a").input("string")));
    assertThat(
            rejected.diagnostics().stream()
                .map(diagnostic -> diagnostic.code().id() + " " + diagnostic.path()))
        .containsExactly(
            "schema_safety root/@main/children/0/@a/input",
            "invalid_graph_shape root/@main/children/1/@a");
  }

  @Test
  void pathsNameEveryKindOfPosition() {
    Node choice =
        choice("c")
            .when(failed("s"), par("p", step("x").input("string")))
            .otherwise(loop("l", 1, step("y").input("string")));
    var rejected = (Verdict.Rejected) verify(thenSucceed("null", step("s"), choice));
    assertThat(rejected.diagnostics().stream().map(diagnostic -> diagnostic.path().toString()))
        .containsExactly(
            "root/@main/children/1/@c/branches/0/node/@p/branches/0/@x/input",
            "root/@main/children/1/@c/otherwise/@l/body/@y/input");
  }

  @Test
  void indexesSortByValue() {
    Node[] steps =
        times(11, i -> step("s" + i).input(i == 2 || i == 10 ? "string" : "null"))
            .toArray(Node[]::new);
    assertThat(faults("null", steps))
        .containsExactly("schema_safety s2/input []", "schema_safety s10/input []");
  }

  @Test
  void countsAtTheirCeilingsPassAndOneMoreDoesNot() {
    assertThat(
            faults(
                ITEMS,
                step("a").with("attempts", 100),
                loop("l", 100, step("b")),
                map("m", 1024, step("c"))))
        .isEmpty();
    assertThat(
            faults(
                ITEMS,
                step("a").with("attempts", 101),
                loop("l", 101, step("b")),
                map("m", 1025, fail("c"))))
        .containsExactly(
            "ceiling_exceeded a/attempts [a]",
            "ceiling_exceeded l/maxIterations [l]",
            "ceiling_exceeded m/maxItems [m]");
  }

  @Test
  void eachNodeDeeperThanSixtyFourIsReported() {
    Node nested = step("deepest");
    for (int depth = 65; depth >= 2; depth--) {
      nested = seq("d" + depth, nested);
    }
    assertThat(faults("null", nested))
        .containsExactly("ceiling_exceeded d65 [d65]", "ceiling_exceeded deepest [deepest]");
  }

  @Test
  void oneNodeOverTheCeilingIsOneFault() {
    assertThat(faults("null", times(4095, i -> step("s" + i)).toArray(Node[]::new)))
        .containsExactly("ceiling_exceeded root []");
  }

  @Test
  void guardNodesAreLimitedInTotalAndInEachGuard() {
    assertThat(faults("null", step("s"), either("c", guardOfSize(4096)))).isEmpty();
    assertThat(faults("null", step("s"), either("c", guardOfSize(4096)), check("s")))
        .containsExactly("ceiling_exceeded root []");
    assertThat(faults("null", step("s"), either("c", guardOfSize(4097))))
        .containsExactly("ceiling_exceeded root []", "ceiling_exceeded c/branches/0/when []");
  }

  private static ObjectNode guardOfSize(int size) {
    return any(Stream.generate(() -> failed("s")).limit(size - 1).toArray(ObjectNode[]::new));
  }

  @Test
  void figuresCombineByKindOfGroupAndAttemptsDoNotMultiplyThem() {
    Bounds bounds =
        bounds(
            ITEMS,
            step("a").with("attempts", 7),
            choice("c")
                .when(failed("a"), par("p", step("x"), step("y")).joinAny())
                .otherwise(seq("s", step("u"), step("v"), step("w"))),
            loop("outer", 3, map("m", 4, loop("inner", 5, step("z")))));
    assertThat(bounds.maxNodeExecutions()).isEqualTo(1 + 3 + 3 * 4 * 5);
    assertThat(bounds.peakConcurrency()).isEqualTo(4);
    assertThat(bounds.attemptsPerNode()).containsEntry("a", 7L).hasSize(7);
    assertThat(bounds.toJson().get("termination"))
        .isEqualTo(
            Json.parse(
                "{\"kind\":\"bounded\",\"ranking\":[[\"outer\"],[\"inner\"]],\"maxIterations\":63}"));
  }

  @Test
  void aGraphWithoutExecutablesHasFiguresOfOne() {
    assertThat(bounds("null"))
        .isEqualTo(new Bounds(new Bounds.Acyclic(List.of("main", "done")), 1, 1, new TreeMap<>()));
  }

  @Test
  void eachKindOfGroupOverflowsAtItsOwnPath() {
    assertThat(faults(ITEMS, par("p", map("m", 1024, step("a")), step("b"))))
        .containsExactly("ceiling_exceeded p/branches []");
    assertThat(faults(ITEMS, loop("l", 64, map("m", 1024, step("a"))))).isEmpty();
    assertThat(faults(ITEMS, loop("l", 64, map("m", 1024, step("a"))), step("b")))
        .containsExactly("ceiling_exceeded main/children []");
    assertThat(faults(ITEMS, map("m", 513, par("p", step("a"), step("b")))))
        .containsExactly("ceiling_exceeded m/maxItems []");
    assertThat(faults(ITEMS, map("m", 1024, loop("l", 65, fail("f")))))
        .containsExactly("ceiling_exceeded m/maxItems []");
  }

  @Test
  void hugeCountsAreOverBothCeilingsWithoutWrappingAround() {
    assertThat(faults(ITEMS, loop("l", LARGEST, map("m", 1024, loop("k", 64, step("a"))))))
        .containsExactlyInAnyOrder(
            "ceiling_exceeded l/maxIterations [l]", "ceiling_exceeded l/maxIterations []");
  }

  @Test
  void anOverflowedBranchIsLeftOutButAnOverflowedOtherwiseSilencesItsChoice() {
    Supplier<Node> over = () -> loop("over", 65, map("m", 1024, step("a")));
    Supplier<Node> full = () -> loop("full", 64, map("n", 1024, step("b")));
    assertThat(
            faults(
                ITEMS, step("s"), choice("c").when(failed("s"), over.get()).otherwise(full.get())))
        .containsExactly(
            "ceiling_exceeded main/children []", "ceiling_exceeded over/maxIterations []");
    assertThat(
            faults(
                ITEMS, step("s"), choice("c").when(failed("s"), full.get()).otherwise(over.get())))
        .containsExactly("ceiling_exceeded over/maxIterations []");
  }

  @Test
  void aFirstParIsOrderedAfterTheChildrenThatItsGuardNames() {
    Node race = par("race", step("a"), verifier("v"), step("b")).joinFirst(says("v", "yes"));
    assertThat(bounds("null", race).termination())
        .isEqualTo(new Bounds.Acyclic(List.of("main", "a", "v", "race", "b", "done")));
  }

  @Test
  void nodesThatNameEachOtherAreOneCycleAtTheFirstName() {
    Node z = step("z").output("{v:integer}").writes("x", "b.out.v");
    Node b = step("b").output("{v:integer}").writes("x", "z.out.v");
    assertThat(faults("{x?:integer}", z, b, check("b")))
        .containsExactly(
            "undefined_read z/writeBindings/0/value [b, z]",
            "cyclic_reference b [b, bCheck, z]",
            "undefined_read b/writeBindings/0/value [b, z]");
  }

  @Test
  void anUnknownNameIsOneDependencyHoweverOftenItIsUsed() {
    assertThat(faults("null", either("c", any(failed("ghost"), failed("ghost")))))
        .containsExactly(
            "cyclic_reference c [c]",
            "undefined_read c [ghost]",
            "choice_exhaustiveness c/branches/0/when [ghost]",
            "choice_exhaustiveness c/branches/0/when [ghost]",
            "undefined_read c/branches/0/when [ghost]",
            "undefined_read c/branches/0/when [ghost]");
  }
}

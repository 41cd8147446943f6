package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.checkedWrite;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.either;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.stopIf;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static dev.docket.testing.LargeGraphs.names;
import static dev.docket.testing.LargeGraphs.times;
import static dev.docket.testing.TestGraphs.ERRORS;
import static dev.docket.testing.TestGraphs.all;
import static dev.docket.testing.TestGraphs.any;
import static dev.docket.testing.TestGraphs.check;
import static dev.docket.testing.TestGraphs.data;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.graph;
import static dev.docket.testing.TestGraphs.in;
import static dev.docket.testing.TestGraphs.kOfMap;
import static dev.docket.testing.TestGraphs.loop;
import static dev.docket.testing.TestGraphs.map;
import static dev.docket.testing.TestGraphs.not;
import static dev.docket.testing.TestGraphs.par;
import static dev.docket.testing.TestGraphs.reader;
import static dev.docket.testing.TestGraphs.says;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.succeed;
import static dev.docket.testing.TestGraphs.verifier;
import static dev.docket.testing.TestGraphs.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.TestGraphs;
import dev.docket.testing.TestGraphs.Node;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class LoopAndMapTest {
  private static final String STATE = "{items:[{n:integer,o?:integer}],results?:[number]}";

  private static ObjectNode anyItemFailed(String node) {
    return kOfMap(1, node + ".error", ERRORS);
  }

  @Test
  void aLoopPassesOnItsBodysFactsAndCondition() {
    assertThat(
            faults(
                "{x?:integer}",
                loop("l", 3, checkedWrite("w", "x", "integer")).promotes("x"),
                reader("r", "state.x", "integer")))
        .isEmpty();
    assertThat(faults(verify(graph("null", loop("l", 3, succeed("end")))))).isEmpty();
  }

  @Test
  void aBodyIsCheckedFromTheEntryFactsAlone() {
    assertThat(
            faults(
                "{x?:integer}",
                loop(
                    "l",
                    3,
                    seq("g", reader("r", "state.x", "integer"), checkedWrite("w", "x", "integer"))
                        .promotes("x"))))
        .containsExactly("undefined_read r/inputBindings/0/value []");
  }

  @Test
  void untilClearsNothing() {
    Node loop =
        loop("l", 3, verifier("v").writes("x", "v.signal.verdict"))
            .until(says("v", "yes"))
            .promotes("x");
    assertThat(faults("{x?:yes|no}", loop))
        .containsExactly("undefined_read l/promotedStatePaths/0 []");
  }

  @Test
  void untilMustNameAVerifierCertainToRunInTheBody() {
    assertThat(faults("null", loop("l", 3, verifier("v")).until(not(failed("v"))))).isEmpty();
    assertThat(faults("null", loop("l", 3, step("s")).until(failed("s"))))
        .containsExactly("loop_exit_satisfiability l/until [l, s]");
    assertThat(faults("null", verifier("v"), loop("l", 3, step("s")).until(says("v", "yes"))))
        .containsExactly("loop_exit_satisfiability l/until [l, v]");
  }

  @Test
  void anUnknownNameInUntilIsNoDependency() {
    assertThat(faults("null", loop("l", 3, step("s")).until(failed("x"))))
        .containsExactlyInAnyOrder(
            "loop_exit_satisfiability l/until [x]",
            "loop_exit_satisfiability l/until [l, x]",
            "undefined_read l/until [x]");
  }

  @Test
  void anUntilOverTheCaseLimitAlsoCountsAsUnsatisfiable() {
    ObjectNode until =
        any(Stream.of(names("v", 7)).map(TestGraphs::failed).toArray(ObjectNode[]::new));
    assertThat(
            faults("null", loop("l", 3, seq("g", times(7, i -> verifier("v" + i)))).until(until)))
        .containsExactly("loop_exit_satisfiability l/until [l]", "ceiling_exceeded l/until []");
  }

  @Test
  void overIsReadAgainstTheMapsOwnState() {
    assertThat(faults(STATE, map("m", 2, step("s")).state("{}")))
        .containsExactly("schema_safety m/over []");
    assertThat(faults("{items?:[null]}", map("m", 2, step("s"))))
        .containsExactly("undefined_read m/over []");
    assertThat(faults("{items:string}", map("m", 2, reader("r", "item.n", "integer"))))
        .containsExactly(
            "invalid_graph_shape r/inputBindings/0/value []", "schema_safety m/over [m]");
  }

  @Test
  void theItemIsThatOfTheInnermostMap() {
    assertThat(
            faults(
                STATE,
                map(
                    "m",
                    2,
                    seq("g", reader("a", "item.n", "integer"), reader("b", "item.o", "integer")))))
        .containsExactly("undefined_read b/inputBindings/0/value []");
    Node inner = map("inner", 2, reader("r", "item.n", "string")).with("over", data("item.parts"));
    assertThat(faults("{items:[{n:integer,parts:[{n:string}]}]}", map("m", 2, inner))).isEmpty();
  }

  @Test
  void aMapFallsThroughEvenIfItsBodyEndsTheRun() {
    assertThat(faults(verify(graph(STATE, map("m", 2, succeed("end"))))))
        .containsExactly("reachability root [m]");
  }

  @Test
  void onlyTheMapItselfHasRun() {
    assertThat(
            faults(
                STATE,
                map("m", 2, step("s")),
                either("c", in("m.group.overflow", "ok")),
                check("s")))
        .containsExactly("undefined_read sCheck/branches/0/when [s]");
  }

  @Test
  void aNodeClearedOnlyInABodyThatMayNeverRunStaysSuspect() {
    assertThat(
            faults(
                "{items:[null],x?:integer}",
                writer("w", "x", "integer"),
                map("m", 2, check("w")),
                reader("r", "state.x", "integer")))
        .containsExactly("undefined_read r/inputBindings/0/value []");
  }

  @Test
  void aSlotIsReadableOnlyAfterTheBodyDefinesItEvenIfTheArrayIsRequired() {
    Node body =
        seq(
            "g",
            reader("early", "state.results", "number"),
            checkedWrite("w", "results", "integer"),
            seq("h", reader("late", "state.results", "integer")));
    assertThat(
            faults(
                "{items:[null],results:[number]}",
                map("m", 2, body.promotes("results")).promotes("results"),
                reader("r", "state.results", "[integer]")))
        .containsExactly("undefined_read early/inputBindings/0/value []");
  }

  @Test
  void anInnerGroupCannotPromoteASlotThatIsOnlyPending() {
    assertThat(
            faults(
                "{items:[null],results:[number]}",
                map("m", 2, seq("g", writer("w", "results", "integer")).promotes("results"))
                    .promotes("results")))
        .containsExactly("undefined_read g/promotedStatePaths/0 []");
  }

  @Test
  void aMapMustWriteWhatItPromotesEvenIfThatIsRequired() {
    assertThat(
            faults("{items:[null],results:[number]}", map("m", 2, step("s")).promotes("results")))
        .containsExactly("undefined_read m/promotedStatePaths/0 []");
  }

  @Test
  void anEarlierWriteToTheArrayDoesNotFillTheSlot() {
    assertThat(
            faults(
                STATE,
                writer("w", "results", "[number]"),
                map("m", 2, check("w")).promotes("results")))
        .containsExactly("undefined_read m/promotedStatePaths/0 []");
  }

  @Test
  void theArrayStaysPendingUntilNoItemCanHaveFailed() {
    IntFunction<List<String>> tolerating =
        count ->
            faults(
                STATE,
                map("m", 2, writer("w", "results", "integer")).promotes("results"),
                stopIf("c", kOfMap(count + 1, "w.error", ERRORS)),
                reader("r", "state.results", "[integer]"));
    assertThat(tolerating.apply(0)).isEmpty();
    assertThat(tolerating.apply(1)).contains("undefined_read r/inputBindings/0/value []");
  }

  @Test
  void nestedMapsFillNestedArrays() {
    Node inner = map("inner", 2, checkedWrite("w", "results", "integer")).promotes("results");
    assertThat(
            faults(
                "{items:[null],results?:[[number]]}",
                map("m", 2, inner).promotes("results"),
                reader("r", "state.results", "[[integer]]")))
        .isEmpty();
  }

  @Test
  void kOfMapNeedsANodeInAMapThatCanHoldItsCount() {
    assertThat(faults(STATE, step("s"), either("c", anyItemFailed("s"))))
        .containsExactly("choice_exhaustiveness c/branches/0/when/value [s]");
    assertThat(
            faults(STATE, map("m", 2, step("s")), either("c", kOfMap(3, "s.error", "crash|odd"))))
        .containsExactly(
            "choice_exhaustiveness c/branches/0/when/count [s]",
            "choice_exhaustiveness c/branches/0/when/labels [s]");
    assertThat(
            faults(STATE, map("m", 2, map("inner", 2, step("s"))), either("c", anyItemFailed("s"))))
        .containsExactly("undefined_read c/branches/0/when [s]");
  }

  @Test
  void countingOneNodesErrorsAllowsThirtyTwoItems() {
    assertThat(faults(STATE, map("m", 32, step("s")), stopIf("c", anyItemFailed("s")))).isEmpty();
    assertThat(faults(STATE, map("m", 33, step("s")), stopIf("c", anyItemFailed("s"))))
        .containsExactly("ceiling_exceeded c/branches []");
  }

  @Test
  void anItemsOutcomeIsJointOverItsNodes() {
    Supplier<Node> both = () -> either("c", all(anyItemFailed("a"), anyItemFailed("b")));
    assertThat(faults(STATE, map("m", 1, seq("g", step("a"), step("b"))), both.get())).isEmpty();
    assertThat(faults(STATE, map("m", 2, seq("g", step("a"), check("a"), step("b"))), both.get()))
        .isEmpty();
    assertThat(faults(STATE, map("m", 1, seq("g", step("a"), check("a"), step("b"))), both.get()))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }

  @Test
  void aSelectorFromOutsideTheMapHasOneValueForAllItems() {
    Node both = either("c", all(anyItemFailed("pickThen"), anyItemFailed("pickElse")));
    assertThat(faults(STATE, verifier("v"), map("m", 10, either("pick", says("v", "yes"))), both))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }

  @Test
  void nodesUnderAParThatNeedsOnlySomeBranchesMayNotHaveRun() {
    // The item shows a label of v; a verifier that was sure to run would show one of w too.
    Supplier<Node> onlyV =
        () ->
            either(
                "c",
                all(
                    kOfMap(1, "v.signal.verdict", "yes"),
                    not(kOfMap(1, "w.signal.verdict", "yes|no")),
                    not(anyItemFailed("w"))));
    assertThat(
            faults(
                STATE, map("m", 1, par("p", verifier("v"), verifier("w")).joinAny()), onlyV.get()))
        .isEmpty();
    assertThat(faults(STATE, map("m", 1, par("p", verifier("v"), verifier("w"))), onlyV.get()))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }

  @Test
  void joinsInsideAnItemObeyTheirBranches() {
    assertThat(
            faults(
                STATE,
                map("m", 3, par("p", step("a"))),
                either("c", kOfMap(1, "p.group.joined", "quorum_unreachable"))))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }

  @Test
  void theWayToANodeMayDependOnACountOverAnInnerMap() {
    Node body = seq("g", map("inner", 2, step("a")), stopIf("k", anyItemFailed("a")), step("b"));
    assertThat(faults(STATE, map("m", 2, body), either("c", anyItemFailed("b")))).isEmpty();
  }
}

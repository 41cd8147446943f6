package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.checkedWrite;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.either;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.stopIf;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static dev.docket.testing.LargeGraphs.times;
import static dev.docket.testing.TestGraphs.all;
import static dev.docket.testing.TestGraphs.any;
import static dev.docket.testing.TestGraphs.check;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.graph;
import static dev.docket.testing.TestGraphs.in;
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

import dev.docket.testing.TestGraphs.Node;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ParTest {
  private static final String X = "{x?:integer}";
  private static final String UNDEFINED = "undefined_read r/inputBindings/0/value []";

  private static Node readX() {
    return reader("r", "state.x", "integer");
  }

  private static Node joined(String par) {
    return choice(par + "Joined")
        .when(in(par + ".group.joined", "reached"), step(par + "Ok"))
        .otherwise(fail(par + "Failed"));
  }

  private static Node mayStop(String name) {
    return seq(name + "Seq", step(name), check(name));
  }

  @Test
  void branchesDoNotSeeEachOther() {
    assertThat(faults("null", par("p", step("a"), check("a"))))
        .containsExactly("undefined_read aCheck/branches/0/when [a]");
  }

  @Test
  void plainStepsCannotMissTheirQuorum() {
    assertThat(faults("null", par("p", step("a"), step("b")), joined("p")))
        .containsExactly("choice_exhaustiveness pFailed [pJoined]");
    assertThat(faults("null", par("p", step("a"), mayStop("b")).joinAny(), joined("p")))
        .containsExactly("choice_exhaustiveness pFailed [pJoined]");
    assertThat(faults("null", par("p", step("a"), mayStop("b")), joined("p"))).isEmpty();
  }

  @Test
  void joinedIsTiedToTheSelectorsThatDecideIt() {
    assertThat(
            faults(
                "null",
                par("p", mayStop("a")),
                either("c", all(in("p.group.joined", "reached"), failed("a")))))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }

  @Test
  void aParFallsThroughOnlyIfEnoughBranchesCanComplete() {
    assertThat(faults(verify(graph("null", par("p", step("a"), succeed("b")))))).isEmpty();
    assertThat(faults(verify(graph("null", par("p", step("a"), succeed("b")).joinAny()))))
        .containsExactly("reachability root [p]");
    assertThat(
            faults(
                verify(graph("null", par("p", step("a"), succeed("b"), fail("c")).joinQuorum(2)))))
        .isEmpty();
  }

  @Test
  void aNodeHasRunOnlyIfNoQuorumCanDoWithoutIt() {
    assertThat(faults("null", par("p", step("a"), step("b")), check("a"))).isEmpty();
    assertThat(faults("null", par("p", step("a"), fail("b")).joinAny(), check("a"))).isEmpty();
    assertThat(faults("null", par("p", step("a"), mayStop("b")).joinAny(), check("a")))
        .containsExactly("undefined_read aCheck/branches/0/when [a]");
  }

  @Test
  void branchesThatCannotCompleteTogetherDoNotMakeAQuorum() {
    Node par =
        par("p", step("a"), stopIf("b", failed("s")), stopIf("c", not(failed("s")))).joinQuorum(2);
    assertThat(faults("null", step("s"), par, check("a"))).isEmpty();
  }

  @Test
  void aWriteHoldsIfEveryQuorumIncludesABranchThatMakesIt() {
    IntFunction<Node> quorum =
        count ->
            par(
                    "p",
                    checkedWrite("a", "x", "integer"),
                    checkedWrite("b", "x", "integer"),
                    step("c"))
                .joinQuorum(count)
                .promotes("x");
    assertThat(faults(X, quorum.apply(2), joined("p"), readX())).isEmpty();
    assertThat(faults(X, quorum.apply(1)))
        .containsExactly("undefined_read p/promotedStatePaths/0 []");
  }

  @Test
  void aParsNewWriteIsReadableOnlyOnceItsFailureIsExcluded() {
    Supplier<Node> par = () -> par("p", checkedWrite("a", "x", "integer"), step("b")).promotes("x");
    assertThat(faults(X, par.get(), readX())).containsExactly(UNDEFINED);
    assertThat(faults(X, seq("g", par.get()).promotes("x"), readX())).containsExactly(UNDEFINED);
    assertThat(faults(X, seq("g", par.get()).promotes("x"), joined("p"), readX())).isEmpty();
  }

  @Test
  void whileAParIsSuspectItsPathsKeepTheirEarlierDefinitions() {
    Node par = par("p", checkedWrite("a", "x", "number")).promotes("x");
    assertThat(
            faults(
                "{x?:number}",
                checkedWrite("w", "x", "integer"),
                par,
                readX(),
                joined("p"),
                reader("after", "state.x", "integer")))
        .containsExactly("schema_safety after/inputBindings/0 []");
  }

  @Test
  void theDependenceStaysWithTheInnermostPar() {
    Supplier<Node> nested =
        () ->
            par("outer", par("inner", checkedWrite("a", "x", "integer")).promotes("x"))
                .promotes("x");
    assertThat(faults(X, nested.get(), joined("outer"), readX())).containsExactly(UNDEFINED);
    assertThat(faults(X, nested.get(), joined("inner"), readX())).isEmpty();
  }

  @Test
  void aLaterOverlappingWriteEndsTheDependence() {
    Node par = par("p", checkedWrite("a", "y", "{b:integer,c:integer}")).promotes("y");
    assertThat(
            faults(
                "{y?:{b:integer,c:integer}}",
                par,
                checkedWrite("w", "y.b", "integer"),
                reader("r", "state.y.c", "integer")))
        .isEmpty();
  }

  @Test
  void pendingWritesOfAnAllParWaitOnlyForTheirWriters() {
    Node par = par("p", writer("a", "x", "integer"), step("b")).promotes("x");
    assertThat(faults("{x:number}", par, check("a"), readX())).isEmpty();
  }

  @Test
  void whereAParMayHaveFailedItsNodesAreNoSourceForWrites() {
    Supplier<Node> par =
        () -> par("p", seq("g", step("a").output("{v:integer}"), check("a")), mayStop("b"));
    Supplier<Node> copy = () -> step("w").writes("x", "a.out.v");
    assertThat(faults(X, par.get(), joined("p"), copy.get())).isEmpty();
    assertThat(
            faults(
                X,
                par.get(),
                either("c", in("p.group.joined", "reached")),
                stopIf("d", failed("a")),
                copy.get()))
        .containsExactly("undefined_read w/writeBindings/0/value [a, w]");
  }

  @Test
  void eachPairOfOverlappingTargetsInAnAllParConflicts() {
    Node parts = writer("c", "y.m", "integer").writes("y.n", "c.out.value");
    assertThat(
            faults(
                "{y?:{m?:integer,n?:integer}}",
                par("p", writer("a", "y", "{}"), writer("b", "y.m", "integer"), parts)))
        .containsExactlyInAnyOrder(
            "write_conflict p/branches [a, b]",
            "write_conflict p/branches [a, c]",
            "write_conflict p/branches [a, c]",
            "write_conflict p/branches [b, c]");
  }

  @Test
  void onlyWritesThatGetOutOfBranchesOfAnAllParConflict() {
    assertThat(
            faults(X, par("p", writer("a", "x", "integer"), seq("g", writer("b", "x", "integer")))))
        .isEmpty();
    assertThat(
            faults(X, par("p", writer("a", "x", "integer"), writer("b", "x", "integer")).joinAny()))
        .isEmpty();
    assertThat(faults(X, par("p", writer("a", "x", "integer"), checkedWrite("b", "x", "integer"))))
        .containsExactly("write_conflict p/branches [a, bSeq]");
  }

  @Test
  void eachIncomparablePairOfTypesOnAPromotedPathIsReported() {
    Node par =
        par(
                "p",
                writer("a", "x", "k"),
                writer("b", "x", "l"),
                writer("c", "x", "m"),
                writer("d", "x", "k|l|m"))
            .joinAny()
            .promotes("x");
    assertThat(faults("{x:k|l|m}", par))
        .hasSize(3)
        .containsOnly("schema_safety p/promotedStatePaths/0 [p]");
  }

  @Test
  void anOversizedQuorumFallsThroughAndGuaranteesNothing() {
    assertThat(faults("null", par("p", step("a")).joinQuorum(2), check("a")))
        .containsExactly(
            "invalid_graph_shape p/join/count [p]", "undefined_read aCheck/branches/0/when [a]");
  }

  @Test
  void tooManyCasesAreReportedAtTheJoin() {
    assertThat(faults("null", par("p", times(7, i -> mayStop("s" + i)))))
        .containsExactly("ceiling_exceeded p/join []");
  }

  @Test
  void aRaceGuardMayNameItsOwnBranchesButNothingLater() {
    assertThat(
            faults(
                "null",
                par("p", verifier("v")).joinFirst(all(says("v", "odd"), failed("later"))),
                step("later")))
        .containsExactly(
            "undefined_read p/join/when [later]",
            "invalid_graph_shape p/join/when/guards/0/labels [v]");
  }

  @Test
  void aRaceGuaranteesWhatItsPossibleWinnersProvide() {
    Supplier<Node> race =
        () ->
            par(
                    "p",
                    seq("g", verifier("v"), checkedWrite("a", "x", "integer")).promotes("x"),
                    step("b"))
                .joinFirst(says("v", "yes"))
                .promotes("x");
    assertThat(faults(X, race.get(), stopIf("c", in("p.group.raced", "no_satisfier")), readX()))
        .isEmpty();
    assertThat(faults(X, race.get(), readX())).containsExactly(UNDEFINED);
    assertThat(faults(X, race.get(), check("b")))
        .containsExactly("undefined_read bCheck/branches/0/when [b]");
  }

  @Test
  void aGuardOverTwoBranchesHasNoWinner() {
    Node race =
        par("p", verifier("v"), verifier("w")).joinFirst(any(says("v", "yes"), says("w", "yes")));
    assertThat(faults("null", race, either("c", in("p.group.raced", "satisfied"))))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }

  @Test
  void noSatisfierNeedsEveryBranchToComplete() {
    Node race = par("p", verifier("v"), fail("f")).joinFirst(says("v", "yes"));
    assertThat(faults("null", race, either("c", in("p.group.raced", "no_satisfier"))))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }
}

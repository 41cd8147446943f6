package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.checkedWrite;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.either;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.stopIf;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static dev.docket.testing.LargeGraphs.names;
import static dev.docket.testing.LargeGraphs.times;
import static dev.docket.testing.TestGraphs.all;
import static dev.docket.testing.TestGraphs.check;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.graph;
import static dev.docket.testing.TestGraphs.in;
import static dev.docket.testing.TestGraphs.kOfN;
import static dev.docket.testing.TestGraphs.loop;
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
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ChoiceTest {
  @Test
  void aGuardMayNameOnlyWhatHasRunAndAGroupOnlyOnceItIsOver() {
    assertThat(faults("null", either("c", failed("later")), step("later")))
        .containsExactly("undefined_read c/branches/0/when [later]");
    assertThat(faults("null", loop("l", 2, either("c", in("l.group.terminated", "converged")))))
        .containsExactly("undefined_read c/branches/0/when [l]");
  }

  @Test
  void eachSelectorIsLegalOnlyOnItsOwnKindOfNode() {
    for (String selector :
        List.of(
            "v.signal",
            "v.signal.other",
            "v.error.verdict",
            "v.group.joined",
            "p.group.raced",
            "p.error",
            "p.group",
            "f.group.joined",
            "p.group.overflow",
            "p.group.terminated")) {
      Node race = par("f", verifier("w")).joinFirst(says("w", "yes"));
      assertThat(
              faults(
                  "null",
                  verifier("v"),
                  par("p", step("s")),
                  race,
                  either("c", in(selector, "yes"))))
          .as(selector)
          .containsExactly("choice_exhaustiveness c/branches/0/when [" + selector.charAt(0) + "]");
    }
  }

  @Test
  void aForeignLabelIsReportedAtItsSubGuard() {
    assertThat(
            faults(
                "null",
                verifier("v"),
                either("c", all(says("v", "yes"), not(says("v", "no|maybe"))))))
        .containsExactly("choice_exhaustiveness c/branches/0/when/guards/1/guard/labels [v]");
  }

  @Test
  void kOfNChecksItsCountAndItsLabelsBothWays() {
    assertThat(
            faults(
                "null",
                verifier("v"),
                step("s"),
                either("c", kOfN(3, "yes|odd", "v.signal.verdict", "s.error"))))
        .containsExactlyInAnyOrder(
            "choice_exhaustiveness c/branches/0/when/count []",
            "choice_exhaustiveness c/branches/0/when/labels [s]",
            "choice_exhaustiveness c/branches/0/when/labels [s, v]");
  }

  @Test
  void kOfNCountsARepeatedSelectorTwice() {
    assertThat(
            faults(
                "null",
                verifier("v"),
                either("c", kOfN(2, "yes", "v.signal.verdict", "v.signal.verdict"))))
        .isEmpty();
  }

  @Test
  void coveringEverySignalLabelLeavesFailureUncovered() {
    Node choice = choice("c").when(says("v", "yes|no"), succeed("end"));
    assertThat(faults(verify(graph("null", seq("main", verifier("v"), choice)))))
        .containsExactly("reachability root [main]", "choice_exhaustiveness c/branches [c]");
  }

  @Test
  void aSignalAndAnErrorNeverShowTogether() {
    assertThat(faults("null", verifier("v"), either("c", all(says("v", "yes"), failed("v")))))
        .containsExactly("choice_exhaustiveness c/branches/0/when [c]");
  }

  @Test
  void aDeadOtherwiseIsReportedAndItsDataFlowIsSkipped() {
    Node choice =
        choice("c")
            .when(failed("s"), step("a"))
            .when(not(failed("s")), step("b"))
            .otherwise(reader("dead", "state.nope", "string").with("attempts", 101));
    assertThat(faults("null", step("s"), choice))
        .containsExactly("choice_exhaustiveness dead [c]", "ceiling_exceeded dead/attempts [dead]");
  }

  @Test
  void aFaultyGuardLeavesEveryAlternativeLiveAndClearsNothing() {
    Node choice =
        choice("c")
            .when(failed("w"), fail("f"))
            .when(failed("w"), succeed("end").output("{v:integer}").binds("v", "state.x"))
            .when(in("w.error", "odd"), fail("g"));
    assertThat(
            faults(verify(graph("{x?:integer}", seq("main", writer("w", "x", "integer"), choice)))))
        .containsExactly(
            "reachability root [main]",
            "undefined_read end/bindings/0/value []",
            "choice_exhaustiveness c/branches/2/when/labels [w]");
  }

  @Test
  void whatAnEnclosingChoiceEstablishedIsNotUsed() {
    assertThat(
            faults(
                "null",
                step("s"),
                choice("c").when(failed("s"), fail("f")).otherwise(either("again", failed("s")))))
        .isEmpty();
  }

  @Test
  void aSignalClearsItsVerifierButItsNegationDoesNot() {
    Function<ObjectNode, List<String>> readingWhen =
        guard ->
            faults(
                "{x?:yes|no}",
                verifier("v").writes("x", "v.signal.verdict"),
                choice("c").when(guard, reader("r", "state.x", "yes|no")).otherwise(fail("f")));
    assertThat(readingWhen.apply(says("v", "no"))).isEmpty();
    assertThat(readingWhen.apply(not(says("v", "yes"))))
        .containsExactly("undefined_read r/inputBindings/0/value []");
  }

  @Test
  void routingAwaySomeErrorsDoesNotClear() {
    assertThat(
            faults(
                "{x?:integer}",
                writer("w", "x", "integer"),
                stopIf("c", in("w.error", "crash")),
                reader("r", "state.x", "integer")))
        .containsExactly("undefined_read r/inputBindings/0/value []");
  }

  @Test
  void aClearedNodeCanBecomeSuspectAgainButItsWritesStay() {
    assertThat(
            faults(
                "{x?:integer}",
                writer("w", "x", "integer"),
                check("w"),
                either("c", failed("w")),
                reader("r", "state.x", "integer").writes("x", "w.out.value")))
        .containsExactly("undefined_read r/writeBindings/0/value [r, w]");
  }

  @Test
  void aWriteClearedInOnlyOneAlternativeIsStillPendingAfterwards() {
    assertThat(
            faults(
                "{x?:integer}",
                writer("w", "x", "integer"),
                either("c", failed("w")),
                reader("early", "state.x", "integer"),
                check("w"),
                reader("late", "state.x", "integer")))
        .containsExactly("undefined_read early/inputBindings/0/value []");
  }

  @Test
  void aChoiceMayPromoteAWriteThatItCleared() {
    assertThat(faults("{x?:integer}", writer("w", "x", "integer"), check("w").promotes("x")))
        .isEmpty();
  }

  @Test
  void onlyAlternativesThatFallThroughDecideWhatRan() {
    assertThat(faults("null", step("s"), check("s"), check("sOk"))).isEmpty();
    assertThat(faults("null", step("s"), either("c", failed("s")), check("cThen")))
        .containsExactly("undefined_read cThenCheck/branches/0/when [cThen]");
  }

  @Test
  void mergedWritesTakeTheWiderType() {
    assertThat(
            faults(
                "{x?:number}",
                step("s"),
                writingEither("x", "integer", "x", "number"),
                reader("wide", "state.x", "number"),
                reader("narrow", "state.x", "integer")))
        .containsExactly("schema_safety narrow/inputBindings/0 []");
  }

  @Test
  void incomparableWritesLoseTheGuarantee() {
    assertThat(faults("{x?:p|q}", step("s"), writingEither("x", "p", "x", "q")))
        .containsExactly("undefined_read c/promotedStatePaths/0 []");
  }

  @Test
  void aWriteToARecordAndAWriteToItsFieldBothDefineTheField() {
    assertThat(
            faults(
                "{a?:{x:integer}}",
                step("s"),
                writingEither("a.x", "integer", "a", "{x:integer}"),
                reader("r", "state.a.x", "integer")))
        .isEmpty();
  }

  private static Node writingEither(
      String target, String type, String otherTarget, String otherType) {
    return choice("c")
        .when(failed("s"), checkedWrite("a", target, type))
        .otherwise(checkedWrite("b", otherTarget, otherType))
        .promotes(target);
  }

  @Test
  void everyChildAfterATerminalIsUnreachableAndStillChecked() {
    assertThat(faults("null", fail("f"), step("s").input("string")))
        .containsExactly(
            "reachability s [main, s]",
            "schema_safety s/input []",
            "reachability done [done, main]");
  }

  @Test
  void childrenThatCannotAllCompleteEndASeqWithoutAnyBeingUnreachable() {
    assertThat(
            faults(
                verify(
                    graph(
                        "null",
                        seq(
                            "main",
                            step("s"),
                            stopIf("a", failed("s")),
                            stopIf("b", not(failed("s"))),
                            step("t"))))))
        .isEmpty();
  }

  @Test
  void anAlternativeThatCannotCompleteWhenItIsSelectedDoesNotFallThrough() {
    Node choice = choice("c").when(failed("s"), check("s")).otherwise(succeed("end"));
    assertThat(faults(verify(graph("null", seq("main", step("s"), choice))))).isEmpty();
  }

  @Test
  void sixCheckedStepsInOneSeqAreWithinTheCaseLimitAndSevenAreNot() {
    IntFunction<Node[]> checked =
        count ->
            IntStream.range(0, count)
                .boxed()
                .flatMap(i -> Stream.of(step("s" + i), check("s" + i)))
                .toArray(Node[]::new);
    assertThat(faults("null", checked.apply(6))).isEmpty();
    assertThat(faults("null", checked.apply(7))).containsExactly("ceiling_exceeded main []");
  }

  @Test
  void checksNestedInAlternativesThatEndTheRunDoNotAddUp() {
    Node rest = succeed("end");
    for (int i = 0; i < 20; i++) {
      rest =
          seq(
              "g" + i,
              step("s" + i),
              choice("c" + i).when(failed("s" + i), fail("f" + i)).otherwise(rest));
    }
    assertThat(faults(verify(graph("null", rest)))).isEmpty();
  }

  @Test
  void eachOfManySelectorsKeepsItsOwnOutcomeInEveryCase() {
    // Every branch before the last takes all of one node's failures, so the last is left nothing.
    for (int dead = 0; dead < 6; dead++) {
      List<Node> nodes = times(6, i -> step("s" + i));
      Node choice = choice("c").otherwise(step("rest"));
      IntStream.range(0, 6).forEach(i -> choice.when(failed("s" + (5 - i)), step("a" + i)));
      nodes.add(choice.when(in("s" + dead + ".error", "crash"), step("late")));
      nodes.add(
          either(
              "d",
              kOfN(
                  6,
                  "timeout",
                  Stream.of(names("s", 6)).map(name -> name + ".error").toArray(String[]::new))));
      assertThat(faults("null", nodes.toArray(Node[]::new)))
          .containsExactly("choice_exhaustiveness c/branches/6/when [c]");
    }
  }

  @Test
  void aChoiceMayHaveExactlyTheCaseLimit() {
    IntFunction<List<String>> over =
        count -> {
          List<Node> nodes = times(count, i -> verifier("v" + i).signal("verdict", "yes"));
          nodes.add(
              either(
                  "c",
                  kOfN(
                      2,
                      "yes",
                      Stream.of(names("v", count))
                          .map(name -> name + ".signal.verdict")
                          .toArray(String[]::new))));
          return faults("null", nodes.toArray(Node[]::new));
        };
    assertThat(over.apply(16)).isEmpty();
    assertThat(over.apply(17)).containsExactly("ceiling_exceeded c/branches []");
  }
}

package dev.docket.internal.admission.verifier.flow;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.checkedWrite;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.stopIf;
import static dev.docket.internal.admission.verifier.VerifierTestSupport.verify;
import static dev.docket.testing.TestGraphs.any;
import static dev.docket.testing.TestGraphs.check;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.graph;
import static dev.docket.testing.TestGraphs.reader;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.succeed;
import static dev.docket.testing.TestGraphs.verifier;
import static dev.docket.testing.TestGraphs.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.TestGraphs.Node;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class BindingCheckerTest {
  @Test
  void aReadReportsTheFirstFaultThatApplies() {
    assertThat(
            faults(
                "{a?:{b:integer}}",
                reader("i", "item.a", "integer"),
                reader("m", "state.z", "integer"),
                reader("o", "state.a.b", "integer")))
        .containsExactly(
            "invalid_graph_shape i/inputBindings/0/value []",
            "schema_safety m/inputBindings/0/value []",
            "undefined_read o/inputBindings/0/value []");
  }

  @Test
  void pathsDoNotLeadIntoArrays() {
    assertThat(faults("{a:[{b:integer}]}", reader("r", "state.a.b", "integer")))
        .containsExactly("schema_safety r/inputBindings/0/value []");
  }

  @Test
  void targetsMustExistAndNotOverlap() {
    Node step =
        step("s")
            .input("{a:{b:integer}}")
            .binds("a.b", "state.r.b")
            .binds("a", "state.r")
            .binds("z", "state.r")
            .binds("a.b", "state.r.b");
    assertThat(faults("{r:{b:integer}}", step))
        .containsExactly(
            "write_conflict s/inputBindings/1/target []",
            "schema_safety s/inputBindings/2/target []",
            "write_conflict s/inputBindings/3/target []");
  }

  @Test
  void eachUnboundRequiredLeafIsReported() {
    Node step =
        step("s")
            .input("{a:{b:integer,c:integer},d:{e?:integer},f?:{g:integer},h:{i:integer}}")
            .binds("d.e", "state.r.i")
            .binds("h", "state.r");
    assertThat(faults("{r:{i:integer}}", step))
        .hasSize(3)
        .containsOnly("undefined_read s/inputBindings []");
    assertThat(faults("null", step("s").input("{a?:integer}"))).isEmpty();
  }

  @Test
  void succeedBuildsItsOutputByTheSameRules() {
    Node end = succeed("end").output("{a:string,b:string}").binds("a", "state.n");
    assertThat(faults(verify(graph("{n:integer}", end))))
        .containsExactly("undefined_read end/bindings []", "schema_safety end/bindings/0 []");
  }

  @Test
  void eachFaultOfAWriteIsTestedSeparately() {
    Node step =
        step("w")
            .output("{v:string}")
            .writes("z", "w.out.nope")
            .writes("x", "w.out.v")
            .writes("x", "w.signal.v");
    assertThat(faults("{x?:integer}", step))
        .containsExactly(
            "schema_safety w/writeBindings/0/target [w]",
            "schema_safety w/writeBindings/0/value [w]",
            "schema_safety w/writeBindings/1 [w]",
            "write_conflict w/writeBindings/2/target [w]",
            "schema_safety w/writeBindings/2/value [w]");
  }

  @Test
  void anotherNodesOutputCanBeWrittenOnlyOnceThatNodeIsCleared() {
    Supplier<Node> source = () -> step("x").output("{v:integer}");
    Supplier<Node> copy = () -> step("w").writes("r", "x.out.v");
    assertThat(faults("{r?:integer}", source.get(), copy.get()))
        .containsExactly("undefined_read w/writeBindings/0/value [w, x]");
    assertThat(faults("{r?:integer}", source.get(), check("x"), copy.get())).isEmpty();
  }

  @Test
  void aSignalIsOneSegmentWithTheEnumOfItsLabels() {
    Node verifier =
        verifier("v")
            .writes("a", "v.signal.verdict")
            .writes("b", "v.signal.verdict")
            .writes("c", "v.signal.verdict.more");
    assertThat(faults("{a?:yes|no|maybe,b?:string,c?:yes|no}", verifier))
        .containsExactly(
            "schema_safety v/writeBindings/1 [v]", "schema_safety v/writeBindings/2/value [v]");
  }

  @Test
  void aWriteWaitsUntilItsWriterIsCleared() {
    assertThat(
            faults(
                "{x?:number}",
                writer("w", "x", "integer"),
                reader("early", "state.x", "number"),
                check("w"),
                reader("late", "state.x", "integer")))
        .containsExactly("undefined_read early/inputBindings/0/value []");
  }

  @Test
  void writesClearedTogetherTakeEffectInExecutionOrder() {
    Node both = stopIf("c", any(failed("b"), failed("a")));
    assertThat(
            faults(
                "{x?:number}",
                writer("a", "x", "number"),
                writer("b", "x", "integer"),
                both,
                reader("r", "state.x", "integer")))
        .isEmpty();
  }

  @Test
  void aWriteDefinesRequiredDescendantsButNoAncestor() {
    assertThat(
            faults(
                "{p?:{a?:{b?:integer,c?:integer}}}",
                checkedWrite("w", "p.a", "{b:integer,c?:integer}"),
                reader("b", "state.p.a.b", "integer"),
                reader("c", "state.p.a.c", "integer"),
                reader("p", "state.p", "{}")))
        .containsExactly(
            "undefined_read c/inputBindings/0/value []",
            "undefined_read p/inputBindings/0/value []");
  }

  @Test
  void aWriteErasesItsAncestorsButNotItsSiblings() {
    assertThat(
            faults(
                "{a?:{b:integer,c:integer}}",
                checkedWrite("whole", "a", "{b:integer,c:integer}"),
                checkedWrite("part", "a.b", "integer"),
                reader("sibling", "state.a.c", "integer"),
                reader("ancestor", "state.a", "{}")))
        .containsExactly("undefined_read ancestor/inputBindings/0/value []");
  }

  @Test
  void aWriteFromAnOptionalSourceOnlyErases() {
    Node maybe = step("m").output("{v?:integer}").writes("x", "m.out.v");
    assertThat(
            faults(
                "{x?:integer}",
                checkedWrite("w", "x", "integer"),
                maybe,
                check("m"),
                reader("r", "state.x", "integer")))
        .containsExactly("undefined_read r/inputBindings/0/value []");
  }

  @Test
  void aWriteOfTheWrongTypeStillCounts() {
    assertThat(
            faults(
                "{x?:integer}",
                writer("w", "x", "string"),
                check("w"),
                reader("r", "state.x", "string")))
        .containsExactly("schema_safety w/writeBindings/0 [w]");
  }

  @Test
  void aGroupMayRequireWhatIsDefinedWithItsKnownType() {
    Supplier<Node> strict = () -> seq("g", step("s")).state("{a:{x:integer}}");
    assertThat(faults("{a:{x?:number}}", strict.get()))
        .containsExactly("schema_safety g/state [g]");
    assertThat(faults("{a:{x?:number}}", checkedWrite("w", "a.x", "integer"), strict.get()))
        .isEmpty();
  }

  @Test
  void theRootGroupIsEnteredFromTheInitialInput() {
    assertThat(faults(verify(graph("null", seq("main", succeed("done")).state("{}")))))
        .containsExactly("schema_safety main/state [main]");
  }

  @Test
  void aWriteThatIsNotPromotedIsForgottenWhetherCertainOrPending() {
    assertThat(
            faults(
                "{x?:integer}",
                seq("g", writer("w", "x", "integer"), check("w")),
                reader("r", "state.x", "integer")))
        .containsExactly("undefined_read r/inputBindings/0/value []");
    assertThat(
            faults(
                "{x:number}",
                seq("g", writer("w", "x", "integer")),
                check("w"),
                reader("r", "state.x", "integer")))
        .containsExactly("schema_safety r/inputBindings/0 []");
  }

  @Test
  void aPendingWriteBelowARequiredPromotedPathGetsOut() {
    assertThat(
            faults(
                "{a:{x?:integer}}",
                seq("g", writer("w", "a.x", "integer")).promotes("a"),
                check("w"),
                reader("r", "state.a.x", "integer")))
        .isEmpty();
  }

  @Test
  void anOptionalPromotedPathNeedsAWriteThatTookEffectInside() {
    assertThat(faults("{x?:integer}", seq("g", writer("w", "x", "integer")).promotes("x")))
        .containsExactly("undefined_read g/promotedStatePaths/0 []");
    assertThat(
            faults(
                "{x?:integer}",
                checkedWrite("w", "x", "integer"),
                seq("g", step("s")).promotes("x")))
        .containsExactly("undefined_read g/promotedStatePaths/0 []");
    assertThat(
            faults(
                "{a?:{x:integer}}",
                seq("g", writer("w", "a", "{x:integer}"), check("w")).promotes("a.x")))
        .isEmpty();
  }

  @Test
  void aPromotedPathMustExistOnBothSidesAndFitOutside() {
    Node group =
        checkedWrite("w", "x", "number").state("{x:number,y?:string}").promotes("nope", "y");
    assertThat(faults("{x:integer}", group))
        .containsExactly(
            "schema_safety wSeq/promotedStatePaths/0 []",
            "schema_safety wSeq/promotedStatePaths/1 []",
            "schema_safety wSeq/promotedStatePaths/2 []",
            "undefined_read wSeq/promotedStatePaths/2 []");
  }
}

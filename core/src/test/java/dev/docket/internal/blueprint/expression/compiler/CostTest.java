package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.compiler.SampleOrderScope.evaluate;
import static dev.docket.internal.blueprint.expression.compiler.TypeCheckingTest.faults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.RegexPatterns;
import dev.docket.internal.blueprint.expression.StepBudget;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CostTest {
  private static final String TEN = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
  private static final String LONG_TEXT = "''.padStart(500000, 'a')";

  static Stream<String> runaways() {
    String loops = (TEN + ".all(n, ").repeat(12) + "true" + ")".repeat(12);
    return Stream.of(
        loops,
        loops + " || true",
        "[1, 2].exists(m, m == 2 || " + loops + ")",
        "[[1]]" + ".map(x, x + x)".repeat(60),
        "[dyn(1)]" + ".map(x, dyn([x, x]))".repeat(60),
        "[dyn(1)]" + ".map(x, dyn({'a': x, 'b': x}))".repeat(60),
        "[" + LONG_TEXT + "].map(s, " + TEN + ".map(n, [s, s, s]))",
        LONG_TEXT + ".replace('a', " + LONG_TEXT + ")",
        LONG_TEXT + ".contains(''.padStart(200000, 'a') + 'b')",
        LONG_TEXT + ".matches('(a?){500}b')",
        TEN + ".all(m, " + TEN + ".all(n, !'a'.matches(string(m * 10 + n).padStart(500, 'b'))))",
        "''.padStart(999999999999, 'a')");
  }

  @ParameterizedTest
  @MethodSource("runaways")
  void runawayWorkSpendsTheBudget(String source) {
    assertThatThrownBy(() -> evaluate(source)).isInstanceOf(StepBudget.Exhausted.class);
  }

  static Stream<String> oversized() {
    return Stream.of(
        "['ab']" + ".map(x, x + x)".repeat(60),
        "[1.5]" + ".map(x, x * x)".repeat(60),
        "[0.1]" + ".map(x, x * x)".repeat(60),
        "[dyn(1)]" + ".map(x, dyn([x]))".repeat(70),
        "round(1.5, 999999999)",
        "round(1.5, -9223372036854775808)",
        "decimal('1e' + '9999')",
        "result.vast + 1",
        "'a'.matches('((a{999}){999})' + '{999}')");
  }

  @ParameterizedTest
  @MethodSource("oversized")
  void noValueOutgrowsItsLimitWhateverTheBudget(String source) {
    assertThatThrownBy(
            () -> SampleOrderScope.compile(source).evaluate(new SampleOrderScope(Long.MAX_VALUE)))
        .isInstanceOf(ExpressionFailure.class);
  }

  static Stream<String> tooIntricate() {
    return Stream.of(
        "(".repeat(4000) + "1" + ")".repeat(4000),
        "1" + "+1".repeat(4000),
        "!".repeat(9000) + "true",
        "result" + ".a".repeat(4000),
        "true?1:".repeat(1400) + "1",
        "[1].all(n, ".repeat(17) + "true" + ")".repeat(17),
        "[1]" + ".map(x, [x])".repeat(70),
        "[self.gift]" + ".map(x, true ? dyn(x).a : dyn(x).b)".repeat(60),
        "1".repeat(10_001));
  }

  @ParameterizedTest
  @MethodSource("tooIntricate")
  void anExpressionPastItsLimitsDoesNotCompile(String source) {
    assertThat(faults(source)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "((a{999}){999}){999}",
        "(?:(?:a{1,999}){1,999}){999,}",
        "((a{999}[)]){999}\\)){999}",
        "a{999}(?i){999}(?i){999}",
        "a{999}\\Q\\E{999}\\Q\\E{999}"
      })
  void aPatternThatWouldFillTheHeapIsRefused(String pattern) {
    assertThatThrownBy(() -> RegexPatterns.compile(pattern))
        .hasMessage("the pattern repeats too much");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(?i)ᲀ", "(?si:\\x{1c84})", "(?i)[\\x{100}-\\x{ffff}]", "(?i)[a-龥]"})
  void aPatternThatWouldNeverCompileIsRefused(String pattern) {
    assertThatThrownBy(() -> RegexPatterns.compile(pattern)).hasMessageContaining("ignore case");
  }

  @Test
  void ordinaryPatternsAreNotTakenForLargeOnes() {
    assertThat(RegexPatterns.compile("[a-z]{1,500}(-[0-9]{1,9}){0,99}\\p{Lu}{2}").matches("a-1ÉA"))
        .isTrue();
    assertThat(RegexPatterns.compile("(?i)[а-я一-龥]+").matches("Я一")).isTrue();
  }

  @Test
  void aPatternInALoopIsPaidForOnce() {
    assertThat(evaluate((TEN + ".all(n, ").repeat(3) + "actor.id.matches('^[a-я]+$'))))"))
        .isEqualTo(true);
  }

  @Test
  void aPatternCostsTheSameOnceItIsCached() {
    Expression expression = SampleOrderScope.compile("actor.id.matches('^a[m-o]+$')");
    SampleOrderScope first = new SampleOrderScope();
    SampleOrderScope second = new SampleOrderScope();

    assertThat(expression.evaluate(first)).isEqualTo(expression.evaluate(second)).isEqualTo(true);
    assertThat(second.budget()).usingRecursiveComparison().isEqualTo(first.budget());
  }
}

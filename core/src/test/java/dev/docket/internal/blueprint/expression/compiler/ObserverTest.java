package dev.docket.internal.blueprint.expression.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ObserverTest {
  private final List<String> seen = new ArrayList<>();

  @Test
  void pathsCallsAndComparedOperandsAreToldButNotLiterals() {
    observe("self.total - input.amount >= round(-0.5, 0) && self.gift.name in ['Pen']");

    assertThat(seen)
        .containsExactly(
            "self.total = 10.00",
            "input.amount = 2.50",
            "self.total - input.amount = 7.50",
            "round(-0.5, 0) = 0",
            "self.gift.name = Pen");
  }

  @Test
  void aMacroTellsWhatIsTheSameForEveryElementOnce() {
    observe("self.lines.filter(l, l.price > input.amount).size() < 3");

    assertThat(seen)
        .containsExactly(
            "self.lines = [<l1>, <l2>]",
            "input.amount = 2.50",
            "self.lines.filter(l, l.price > input.amount) = [<l2>]",
            "self.lines.filter(l, l.price > input.amount).size() = 1");
  }

  @Test
  void theTextIsExactlyAsWritten() {
    observe(
        "size( '😀)\\'' + r'\\d' + \"\"\"a\"(\"\"\" ) // it's (\r\n > -2 * ((1)+1) && !has( self.note )");

    assertThat(seen)
        .containsExactly(
            "size( '😀)\\'' + r'\\d' + \"\"\"a\"(\"\"\" ) = 8",
            "-2 * ((1)+1) = -4",
            "has( self.note ) = false");
  }

  @Test
  void whatCameBeforeAFailureIsTold() {
    assertThatThrownBy(() -> observe("self.total / 0 > 1")).isInstanceOf(ExpressionFailure.class);

    assertThat(seen).containsExactly("self.total = 10.00");
  }

  @Test
  void observingReadsAndCostsTheSame() {
    Expression expression =
        SampleOrderScope.compile("self.lines.exists(l, l.price > self.total / 2) || self.broken");
    SampleOrderScope plain = new SampleOrderScope();
    SampleOrderScope observed = new SampleOrderScope();

    expression.evaluate(plain);
    expression.evaluate(observed, (text, value) -> {});

    assertThat(observed.reads).isNotEmpty().isEqualTo(plain.reads);
    assertThat(observed.budget()).usingRecursiveComparison().isEqualTo(plain.budget());
  }

  private void observe(String source) {
    SampleOrderScope.compile(source)
        .evaluate(new SampleOrderScope(), (text, value) -> seen.add(text + " = " + value));
  }
}

package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.compiler.SampleOrderScope.compile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.internal.blueprint.expression.ValueType.ListType;
import dev.docket.internal.blueprint.expression.ValueType.Scalar;
import dev.docket.internal.blueprint.expression.ValueType.StructType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException.CompileError;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeCheckingTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          self.total + 'x'             => 11 => '+' does not apply to decimal and string
          today < now                  => 6  => '<' does not apply to date and timestamp
          self.gift == self            => 10 => '==' does not apply to shop.product and shop.order
          input == 'x'                 => 6  => '==' does not apply to group of fields and string
          1 in ['a']                   => 2  => 'in' does not apply to integer and list of string
          actor.roles.sum()            => 12 => sum() does not take (list of string); it takes (list)
          today.addDays(1.5)           => 6  => addDays() does not take (date, decimal); it takes (date, integer)
          true && self.total           => 8  => A condition must be a boolean, not decimal
          true ? 1 : 'a'               => 5  => The two sides of ? : must agree, but are integer and string
          self.lines.qty               => 11 => self.lines (list of shop.line) has no fields; read its elements' with map(each, each.qty)
          self.lines['a']              => 11 => A list's index must be an integer, not string
          self.total.all(x, true)      => 11 => all() needs a list or a map, not decimal
          self.lines.all(true)         => 11 => all() follows a list and names its element: list.all(each, …)
          has(self)                    => 0  => has() takes one field, as in has(self.name)
          1u                           => 0  => There are no unsigned integers; leave out the u
          b'a'                         => 0  => There are no bytes; write a string
          1e999                        => 0  => A decimal has at most 500 digits
          {'a': 1, 'a': 2}             => 9  => The map already has the key 'a'
          next('a')                    => 0  => next() may be used only in set and initial
          '😀' = 'b'                   => 5  => Syntax error: unexpected token after expression; compare with ==
          true and false               => 5  => Syntax error: unexpected token after expression; join conditions with && or ||
          1 +                          => 3  => Syntax error: it ends too soon, expecting expression
          ` `                          => 0  => The expression is empty
          """)
  void aFaultIsPlacedAndExplained(String source, int offset, String message) {
    assertThat(faults(source)).containsExactly(new CompileError(offset, message));
  }

  @Test
  void everyUnknownNameComesWithItsCandidatesAndCausesNoOtherFault() {
    List<CompileError> faults =
        faults("slf.total + self.gift.nme >\n rund(1, 2) && self.lines.all(l, m)");

    assertThat(faults)
        .extracting(CompileError::offset, CompileError::name)
        .containsExactly(tuple(0, "slf"), tuple(22, "nme"), tuple(29, "rund"), tuple(61, "m"));
    assertThat(faults.get(0).candidates()).contains("self").doesNotContain("l");
    assertThat(faults.get(1).candidates()).containsExactly("id", "name");
    assertThat(faults.get(2).candidates()).contains("round", "filter").doesNotContain("_+_");
    assertThat(faults.get(3).candidates()).contains("l");
  }

  @Test
  void typesAreInferred() {
    assertThat(compile("1 + 1").type()).isEqualTo(Scalar.INTEGER);
    assertThat(compile("1 + 1.0").type()).isEqualTo(Scalar.DECIMAL);
    assertThat(compile("null").type()).isEqualTo(Scalar.NULL);
    assertThat(compile("true ? null : today").type()).isEqualTo(Scalar.DATE);
    assertThat(compile("true ? self.gift : 'ink'").type()).isEqualTo(Scalar.STRING);
    assertThat(compile("result.a + 1").type()).isEqualTo(Scalar.DYNAMIC);
    assertThat(compile("result.a + 1.0").type()).isEqualTo(Scalar.DECIMAL);
    assertThat(compile("self.lines.map(l, l.product)").type())
        .isEqualTo(new ListType(new StructType("shop.product")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          self.gift.name + string(now)                               => self.gift.name now
          has(self.gift.name)                                        => self.gift.name
          self.lines.filter(l, l.qty > 0).map(l, l.product.name)     => self.lines self.lines.qty self.lines.product.name
          self.lines[self.lines.size() - 1].order.total              => self.lines self.lines.order.total
          self.lines.map(l, l.product).all(p, has(p.name))           => self.lines self.lines.product self.lines.product.name
          (true ? self.gift : self.sample).name                      => self.gift self.sample self.gift.name self.sample.name
          (self.lines + before.lines).distinct()[0].qty              => self.lines before.lines self.lines.qty before.lines.qty
          [[self.gift]].all(row, row.all(p, p.name == ''))           => self.gift self.gift.name
          {'a': self.gift}.a.name                                    => self.gift self.gift.name
          self.lines.map(l, {'p': l.product})[0]['p'].name           => self.lines self.lines.product self.lines.product.name
          self.lines.all(self, self.qty > 0)                         => self.lines self.lines.qty
          actor.attrs[self.note]                                     => actor.attrs self.note
          """)
  void pathsAreTracedThroughEveryValue(String source, String paths) {
    assertThat(compile(source).paths()).containsExactlyInAnyOrder(paths.split(" "));
  }

  @Test
  void theSyntaxGivesEachPartAsAnExpression() {
    ExpressionTree root = compile("!has(self.gift.name) || self.total >= (input.amount + 1) * 2");
    ExpressionTree has = root.operands().get(0).operands().get(0);
    ExpressionTree comparison = root.operands().get(1);
    ExpressionTree bound = comparison.operands().get(1);

    assertThat(root.form()).isEqualTo(Form.OR);
    assertThat(root.operands())
        .extracting(ExpressionTree::form)
        .containsExactly(Form.NOT, Form.GTE);
    assertThat(List.of(has, comparison.operands().get(0)))
        .extracting(ExpressionTree::form, ExpressionTree::name)
        .containsExactly(tuple(Form.HAS, "self.gift.name"), tuple(Form.PATH, "self.total"));
    assertThat(bound.offset()).isEqualTo(38);
    assertThat(bound.source()).isEqualTo("(input.amount + 1) * 2");
    assertThat(bound.paths()).containsExactly("input.amount");
    assertThat(bound.evaluate(new SampleOrderScope())).isEqualTo(new BigDecimal("7.00"));
  }

  static List<CompileError> faults(String source) {
    return catchThrowableOfType(InvalidExpressionException.class, () -> compile(source)).errors();
  }
}

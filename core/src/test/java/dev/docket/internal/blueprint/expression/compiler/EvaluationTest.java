package dev.docket.internal.blueprint.expression.compiler;

import static dev.docket.internal.blueprint.expression.compiler.SampleOrderScope.evaluate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.Struct;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluationTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          self.total + input.amount                        => 12.50
          0.1 + 0.2                                        => 0.3
          self.total * 1.015                               => 10.15000
          0.1234567890123456789012345678901234567890       => 0.1234567890123456789012345678901234567890
          1 - -0.5                                         => 1.5
          1 -0.5                                           => 0.5
          - .5e1                                           => -5
          -(-1.5)                                          => 1.5
          -self.total                                      => -10.00
          1e3                                              => 1000
          100 / 0.1                                        => 1000
          1.0 / 3                                          => 0.3333333333333333333333333333333333
          7.5 % 2                                          => 1.5
          (true ? 1 : 0.5) / 2                             => 0.5
          [1, 0.5][0] / 2                                  => 0.5
          ([1] + [0.5])[0] / 2                             => 0.5
          {'a': 1, 'b': 0.5}['a'] / 2                      => 0.5
          {1: 0.1, 2: 0.2}[2]                              => 0.2
          max(1, 0.5) / 2                                  => 0.5
          round(2.345, 2)                                  => 2.34
          round(2.355, 2)                                  => 2.36
          round(2.345, 2, 'halfUp')                        => 2.35
          round(-2.349, 2, 'down')                         => -2.34
          round(-2.341, 2, 'up')                           => -2.35
          round(3, 2)                                      => 3.00
          round(1250, -2)                                  => 1200
          abs(-0.5)                                        => 0.5
          decimal('12.50') + decimal(1)                    => 13.50
          self.lines.map(l, l.qty * l.price).sum()         => 3.00
          self.lines.map(l, l.qty > 9, l.price).sum()      => 0
          self.lines.map(l, l.price).max()                 => 7.25
          result.quote.fee * result.quote.days             => 0.30
          """)
  void decimalsAreExact(String source, BigDecimal expected) {
    assertThat(evaluate(source)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.0 == 1.00 && 1 == 1.0 && self.total == 10 && 10 != input.amount",
        "[1.0, [2]] == [1.00, [2.0]] && {'a': 1} == {'a': 1.0}",
        "1.00 in [1, 2] && 2 in [1.5, 2.0] && !(3 in [])",
        "1 < 1.5 && 1.5 <= 2 && self.total >= 10 && 9007199254740993 > 9007199254740992.5",
        "7 / 2 == 3 && int(-2.9) == -2 && int('12') == 12 && [].sum() == 0",
        "string(1.50) == '1.50' && string(1e3) == '1000' && string(today) == '2026-03-01'",
        "[1, 1.0, 2].distinct().size() == 2 && min([3, 1, 2]) == 1 && min('b', 'a') == 'a'",
        "has(self.total) && !has(self.note) && has(self.gift.name) && has(self.lines)",
        "!has(self.sample.name) && self.sample.name == null && null == self.sample",
        "self.note == null && self.total != null && !(self.total == null) && actor.attrs.floor == null",
        "double(1) / 8 == 0.125 && double('0.1') + 0.2 == 0.3",
        "has(actor.attrs.desk) && !has(actor.attrs.floor) && 'desk' in actor.attrs",
        "actor.attrs['desk'] == '7' && actor.attrs.all(key, key.startsWith('d'))",
        "self.gift == self.lines[0].product && self.gift != self.lines[1].product",
        "self.gift == 'pen' && 'ink' != self.gift && self.gift in ['pen']",
        "'l2' in self.lines && (false ? 'none' : self.gift).size() == 3",
        "result.quote.tags[1] == 1 && result.nothing == null && has(result.nothing)",
        "result.quote.tags.exists(tag, tag == 'a') && result['quote'].days + 1 == 4",
        "date('2026-01-31').addMonths(1) == date('2026-02-28') && today.addDays(-1) < today",
        "today.daysUntil(date('2026-03-11')) == 10 && today in [date('2026-03-01')]",
        "[today.year(), today.month(), today.day(), today.dayOfWeek()] == [2026, 3, 1, 7]",
        "date(now, 'Europe/Paris') == today.addDays(1) && timestamp(today, 'UTC') < now",
        "string(7).padStart(3, '0') == '007' && 'abcd'.padStart(3, '0') == 'abcd'",
        "'\\uFFFF' < '😀'",
        "self.note == 'x' || true",
        "!(self.note == 'x' && false)",
        "self.lines.exists(l, 2 / (2 - l.qty) == 1)",
        "[1].all(self, [2].all(x, self + x == 3))"
      })
  void holds(String source) {
    assertThat(evaluate(source)).isEqualTo(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          self.note == 'x'                          => self.note is absent
          self.note == 'x' || false                 => self.note is absent
          true && self.note == 'x'                  => self.note is absent
          !(self.note == 'x')                       => self.note is absent
          self.sample.name == 'x'                   => self.sample is absent
          before.total                              => before is absent
          actor.attrs.floor                         => actor.attrs.floor is absent
          self.lines[2].qty                         => self.lines[2] is absent
          result.quote.fee.x                        => result.quote.fee is not known to have fields
          dyn(self).secret                          => dyn(self) is not known to have fields
          result.quote.fee || false                 => result.quote.fee is neither true nor false
          result.quote.fee + 'x'                    => '+' does not apply to decimal and string
          (true ? null : 1) + 1                     => '+' does not apply to null and integer
          result.quote.tags.sum()                   => sum() needs numbers, not string
          1 / 0                                     => division by zero
          self.total / 0.00                         => division by zero
          self.lines.all(l, 2 / l.qty == 1)         => division by zero
          9223372036854775807 + 1                   => the result of '+' is out of range
          -9223372036854775808 / -1                 => the result of '/' is out of range
          int(1e30)                                 => the result of int() is out of range
          today.addDays(9223372036854775807)        => the result of addDays() is out of range
          today.addMonths(100000)                   => the result of addMonths() is out of range
          date(actor.id)                            => date() needs a date, such as '2026-03-01'
          [].min()                                  => an empty list has no min()
          """)
  void failsWithItsCauseAndNoValue(String source, String cause) {
    assertThatThrownBy(() -> evaluate(source))
        .isInstanceOf(ExpressionFailure.class)
        .hasMessage(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "self.broken || true",
        "self.broken && false",
        "1 / 0 == 1 || self.broken",
        "[1, 2].exists(n, n == 2 || self.broken)",
        "[1, 2].all(n, n == 1 && self.broken)"
      })
  void aStoresFaultIsNeverOutweighed(String source) {
    assertThatThrownBy(() -> evaluate(source)).isSameAs(SampleOrderScope.STORE_FAULT);
  }

  @Test
  void resultsArePlainValues() {
    assertThat(evaluate("null")).isNull();
    assertThat(evaluate("self.total > 0 ? null : self.note")).isNull();
    assertThat(evaluate("self.lines.map(l, l.qty).sum()")).isEqualTo(2L);
    assertThat(evaluate("today.addDays(1)")).isEqualTo(LocalDate.parse("2026-03-02"));
    assertThat(evaluate("now + duration('1h')")).isEqualTo(Instant.parse("2026-03-02T00:30:00Z"));
    assertThat(evaluate("now - now")).isEqualTo(Duration.ZERO);
    assertThat(evaluate("[1, 'a', null]")).isEqualTo(Arrays.asList(1L, "a", null));
    assertThat(((Struct) evaluate("self.gift")).instanceId()).contains("pen");
  }

  @Test
  void aPayloadsMembersKeepTheirOwnTypes() {
    assertThat(evaluate("{'count': 1, 'rate': 0.5, 'tags': ['a']}"))
        .isEqualTo(Map.of("count", 1L, "rate", new BigDecimal("0.5"), "tags", List.of("a")));
  }

  @Test
  void aMapsKeysComeInOneOrder() {
    assertThat(evaluate("{'b': 1, 'a': 2}.map(key, key)")).isEqualTo(List.of("a", "b"));
  }

  @Test
  void nextDrawsOnlyWhereItIsEvaluated() {
    Expression numbers =
        SampleOrderScope.compileWithNext("[next('a'), false ? next('a') : 0, next('a')]");
    assertThat(numbers.evaluate(new SampleOrderScope())).isEqualTo(List.of(1L, 0L, 2L));
  }
}

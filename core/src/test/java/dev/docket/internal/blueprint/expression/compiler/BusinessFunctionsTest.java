package dev.docket.internal.blueprint.expression.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BusinessFunctionsTest {
  /** 2026-03-06 is a Friday. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          date('2026-03-06').addBusinessDays(1)                           | 2026-03-09
          date('2026-03-06').addBusinessDays(1, [date('2026-03-09')])     | 2026-03-10
          date('2026-03-05').addBusinessDays(1, [], [5, 6])               | 2026-03-08
          date('2026-03-07').addBusinessDays(0)                           | 2026-03-07
          date('2026-03-08').addBusinessDays(-1)                          | 2026-03-06
          date('2026-03-06').businessDaysUntil(date('2026-03-15'))        | 5
          date('2026-03-09').businessDaysUntil(date('2026-03-06'))        | -1
          date('2026-03-07').isBusinessDay()                              | false
          date('2026-03-07').isBusinessDay([], [7])                       | true
          date('2028-02-10').endOfMonth()                                 | 2028-02-29
          date('2028-02-10').startOfMonth()                               | 2028-02-01
          allocate(100, 3, 2)                                             | [33.34, 33.33, 33.33]
          allocate(-100, 3, 2)                                            | [-33.34, -33.33, -33.33]
          allocate(0.05, [3, 7], 2)                                       | [0.02, 0.03]
          allocate(1, [0, 0.1, 0.2], 2)                                   | [0.00, 0.33, 0.67]
          allocate(0, [0, 0], 2)                                          | [0.00, 0.00]
          '%.2f and %s'.format([2.675, 0.10])                             | 2.68 and 0.10
          math.sqrt(2)                                                    | 1.414213562373095048801688724209698
          math.greatest(1, 2.50)                                          | 2.50
          [-1].map(math, math.abs())                                      | [1]
          """)
  void gives(String source, String value) {
    assertThat(SampleOrderScope.evaluate(source)).hasToString(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          allocate(0.005, 2, 2)                                           | round it first
          allocate(1, [0, 0], 2)                                          | a weight above zero
          allocate(1, [2, -1], 2)                                         | not negative
          allocate(1, 0, 2)                                               | at least one part
          allocate(1, 2000000000, 2)                                      | budget is spent
          lists.range(9223372036854775807)                                | budget is spent
          date('2026-03-06').isBusinessDay([], [0])                       | from 1 (Monday) to 7
          date('2026-03-06').addBusinessDays(1, [], [1, 2, 3, 4, 5, 6, 7]) | the whole week
          date('2026-03-06').isBusinessDay(['2026-03-06'])                | does not take (date, list of string)
          date('9999-12-31').addBusinessDays(1)                           | out of range
          [1, 'a'].sort()                                                 | no order between
          floor(1.5)                                                      | write math.floor()
          math.flor(1.5)                                                  | math has no function 'flor'
          """)
  void refuses(String source, String cause) {
    assertThatThrownBy(() -> SampleOrderScope.evaluate(source)).hasMessageContaining(cause);
  }

  @Test
  void partsAddUpAndEachIsWithinACentOfItsShare() {
    var random = new Random(6);
    for (int round = 0; round < 300; round++) {
      BigDecimal amount = BigDecimal.valueOf(random.nextInt(20_000) - 10_000, 2);
      List<BigDecimal> weights =
          random
              .ints(1 + random.nextInt(8), 1, 500)
              .mapToObj(n -> BigDecimal.valueOf(n, n % 3))
              .toList();
      BigDecimal total = weights.stream().reduce(BigDecimal.ZERO, BigDecimal::add);

      var parts =
          (List<?>) SampleOrderScope.evaluate("allocate(%s, %s, 2)".formatted(amount, weights));

      assertThat(
              parts.stream().map(BigDecimal.class::cast).reduce(BigDecimal.ZERO, BigDecimal::add))
          .isEqualTo(amount);
      for (int index = 0; index < weights.size(); index++) {
        BigDecimal share =
            amount.multiply(weights.get(index)).divide(total, MathContext.DECIMAL128);
        assertThat(share.subtract((BigDecimal) parts.get(index)).abs())
            .isLessThan(new BigDecimal("0.01"));
      }
    }
  }

  @Test
  void countingBusinessDaysUndoesAddingThem() {
    assertThat(
            SampleOrderScope.evaluate(
                """
                cel.bind(off, [date('2026-03-04'), date('2026-03-07')],
                  lists.range(14).map(n, date('2026-03-01').addDays(n)).all(day,
                    lists.range(21).all(n, day.businessDaysUntil(day.addBusinessDays(n - 10, off), off) == n - 10)))
                """))
        .isEqualTo(true);
  }
}

package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionCallTest {
  private static final String PROGRAM =
      """
      blueprint: functions
      config: {rate: {type: decimal, scale: 3, value: 0.175}}
      modules:
        m:
          functions:
            tax: {params: {net: decimal}, returns: {type: decimal, scale: 2}, is: net * config.rate}
            share: {params: {whole: decimal, parts: {type: integer, min: 0}}, returns: decimal, is: whole / parts}
            gross: {params: {of: {type: ref, to: bill}}, returns: decimal, is: of.net + tax(of.net)}
            abs: {params: {n: integer}, returns: string, is: "'mine'"}
            scaled: {params: {all: {type: list, of: integer}, by: integer}, returns: {type: list, of: integer}, is: "all.map(n, n * by)"}
            orElse: {params: {text: string}, returns: string, is: "text == null ? 'none' : text"}
            units:
              params: {rows: {type: list, of: {fields: {n: {type: integer, default: 1}}}}}
              returns: integer
              is: rows.map(row, row.n).sum()
          entities:
            bill:
              facets:
                identity:
                  fields:
                    net: {type: decimal, scale: 2}
                    total: {type: decimal, scale: 2, derive: gross(self)}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    show:
                      roles: [clerk]
                      input: {rows: {type: list, of: {fields: {n: {type: integer}, note: {type: string}}}}}
                      output: {value: "EXPRESSION"}
                    cap: {roles: [clerk], rules: {small: {check: m.tax(self.net) < 1}}}
      roles: [clerk]
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tax(self.net)                                    | '1.75'
          share(7, 2)                                      | '3.5'
          abs(-1)                                          | 'mine'
          [1, 2].map(n, scaled([n, 10], n + 1)[0] + n)     | [3, 8]
          [1].map(config, tax(100))                        | ['17.50']
          orElse(null) + orElse(self)                      | 'noneb'
          units(input.rows) + units([{'n': 10}])           | 14
          """)
  void aCallGivesTheValueOfItsBody(String expression, String value) {
    assertThat(
            Json.tree(
                    billed(expression)
                        .commit("m.bill.identity.show", "b", "{'rows': [{'n': 3}, {'note': 'x'}]}")
                        .results()
                        .get(0)
                        .output())
                .get("value"))
        .isEqualTo(json(value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          share(1, 0)            | in m.share(), division by zero
          share(1, 0 - 1)        | 'parts' of m.share() must be at least 0
          tax(dyn(true))         | 'net' of m.tax() must be a decimal number
          gross(dyn('b'))        | 'of' of m.gross() must be an instance of m.bill
          tax(1e40)              | the result of m.tax() must have at most 38 digits
          """)
  void aFailureNamesTheFunction(String expression, String cause) {
    assertThat(billed(expression).send("m.bill.identity.show", "b", "{}").error().message())
        .contains(cause);
  }

  @Test
  void aComputedFieldFollowsWhatTheBodyReads() {
    DecisionHarness harness = billed("1");

    harness.commit("m.bill.update", "b", "{'net': 20}");
    assertThat(harness.value("m.bill", "b", "total")).isEqualTo("23.50");

    harness.commit("m.bill.update", "b", "{'net': null}");
    assertThat(harness.value("m.bill", "b", "total")).isNull();
  }

  @Test
  void anExplanationShowsTheCallAndWhatItsBodyRead() {
    DecisionHarness harness = billed("1");

    harness.send("m.bill.identity.cap", "b", "{}");

    assertThat(harness.last.trace().failure().orElseThrow().values())
        .isEqualTo(
            json("{'self.net': '10.00', 'config.rate': '0.175', 'm.tax(self.net)': '1.75'}"));
  }

  private static DecisionHarness billed(String expression) {
    var harness =
        new DecisionHarness(DecisionHarness.link(PROGRAM.replace("EXPRESSION", expression)));
    harness.commit("m.bill.create", "b", "{'net': 10}");
    return harness;
  }
}

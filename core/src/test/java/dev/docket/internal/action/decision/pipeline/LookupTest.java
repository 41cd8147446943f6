package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.explanation.PlanBuilder;
import dev.docket.internal.action.explanation.Viewer;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupTest {

  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk, guest]
      modules:
        s:
          functions:
            priced:
              params: {who: {type: string}, remark: {type: string}}
              returns: {type: boolean}
              is: "remark != '' && found('price', {'customer': who, 'size': 2})"
          entities:
            customer:
              facets:
                identity:
                  fields:
                    code: {type: string, unique: caseInsensitive}
                    email: {type: string, unique: true, personal: true}
                    tier: {type: enum, choices: [gold, plain], unique: true}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}, delete: {roles: [clerk]}}
            price:
              facets:
                identity:
                  fields:
                    customer: {type: ref, to: customer}
                    size: {type: decimal, scale: 2}
                    amount: {type: integer}
                  unique: [[customer, size]]
                  actions: {create: {roles: [clerk]}}
              projections:
                all: {roles: [clerk], fields: [customer, size, amount]}
            desk:
              facets:
                identity:
                  fields:
                    note: {type: string}
                    FIELD
                  actions:
                    create: {roles: [clerk]}
                    ask:
                      roles: [clerk, guest]
                      input: {text: {type: string}, who: {type: ref, to: customer}}
                      output: {answer: "ASK"}
                      MORE
              PROJECTIONS
      """;

  private static String program(String ask, String slot, String text) {
    return PROGRAM.replace("ASK", ask).replace(slot, text).replaceAll("FIELD|MORE|PROJECTIONS", "");
  }

  private static DecisionHarness shop(String ask) {
    var shop = new DecisionHarness(DecisionHarness.link(program(ask, "MORE", "")));
    shop.commit("s.customer.identity.create", "ré", "{'code': 'Café'}");
    shop.commit("s.price.identity.create", "p", "{'customer': 'ré', 'size': 2, 'amount': 7}");
    shop.commit("s.desk.identity.create", "d", "{}");
    return shop;
  }

  private static Submission.Command ask(String payload) {
    return command("s.desk.identity.ask", "d", payload);
  }

  private static List<String> answers(Decision decision) {
    return decision.results().stream()
        .filter(result -> result.output().containsKey("answer"))
        .map(result -> String.valueOf(result.output().get("answer")))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          lookup('s.customer', {'code': 'CAFE\u0301'}).code                   | Café
          lookup('s.customer', {'id': 're\u0301'}).id                         | ré
          lookup('s.customer', {'id': input.who}).code                        | Café
          lookup('s.price', {'size': 2, 'customer': input.who}).amount        | 7
          lookup('s.price', {'customer': 're\u0301', 'size': 2.000}).amount   | 7
          lookup('s.price', {'id': 'p'}).customer.code                        | Café
          found('s.price', {'customer': input.who, 'size': 2.001})            | false
          found('s.price', {'customer': null, 'size': 2})                     | false
          found('s.customer', {'code': ''})                                   | false
          lookup('customer', {'code': 'café'}).id                             | ré
          priced('ré', has(input.who.email) ? input.who.email : 'none')       | true
          found('s.customer', {'id': ''})                                     | false
          found('s.customer', {'id': input.who.code})                         | false
          ['x', 'café'].exists(code, found('s.customer', {'code': code}))     | true
          """)
  void findsByIdOrKeyAsUniquenessCompares(String expression, String answer) {
    assertThat(answers(shop(expression).commit(ask("{'who': 'ré'}")))).containsExactly(answer);
  }

  @Test
  void seesTheEarlierWritesOfItsRequest() {
    DecisionHarness shop =
        shop(
            "string(found('s.customer', {'code': 'new'})) + string(found('s.customer', {'id': 'n'}))");
    Decision decision =
        shop.commit(
            ask("{}"),
            command("s.customer.identity.create", "n", "{'code': 'NEW'}"),
            ask("{}"),
            command("s.customer.identity.update", "n", "{'code': 'other'}"),
            ask("{}"),
            command("s.customer.identity.update", "n", "{'code': 'new'}"),
            command("s.customer.identity.delete", "n"),
            ask("{}"));
    assertThat(answers(decision))
        .containsExactly("falsefalse", "truetrue", "falsetrue", "falsefalse");
  }

  @Test
  void lookupRefusesWithoutNamingTheValueAndFoundReadsNoRow() {
    Decision missed =
        shop("lookup('s.customer', {'code': input.text})").send(ask("{'text': 'secret'}"));
    assertThat(missed.error().code()).isEqualTo("EXPRESSION_FAILED");
    assertThat(missed.error().message()).endsWith("no s.customer has this code.");

    DecisionHarness shop = shop("found('s.customer', {'code': 'café'})");
    shop.commit(ask("{}"));
    assertThat(shop.questions).noneMatch(question -> question.startsWith("find s.customer"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          clerk | lookup('s.price', {'customer': 'ré', 'size': 2}).amount | false
          clerk | found('s.price', {'id': 'p'})                           | false
          guest | lookup('s.price', {'customer': 'ré', 'size': 2}).amount | true
          guest | found('s.price', {'id': 'p'})                           | true
          guest | priced('ré', 'x')                                       | true
          clerk | lookup('s.price', {'id': 'p'}).customer.code            | true
          clerk | found('s.customer', {'code': 'café'})                   | true
          """)
  void whatNoProjectionShowsStaysOutOfAPlan(String role, String expression, boolean hidden) {
    DecisionHarness shop = shop(expression).as("someone", role);
    shop.commit(ask("{}"));
    Plan plan = PlanBuilder.build(shop.last, Viewer.REQUESTER);
    assertThat(plan.results().get(0).output().containsKey("answer")).isEqualTo(!hidden);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          found('s.custmer', {'id': 'a'})       | There is no entity 's.custmer'
          found('s.price', {'size': 1})         | [size] is not a unique key of s.price, whose keys are [id], [customer, size]
          found('s.price', {'sise': 1})         | s.price has no field 'sise'
          found('s.customer', {'code': 1})      | 'code' takes string, not integer
          found('s.price', {'id': input.who})   | 'id' takes s.price, not s.customer
          found('s.customer', {'tier': 'glod'}) | glod
          found(input.text, {'id': 'a'})        | both written out
          found('s.price', {input.text: 'a'})   | both written out
          lookup('s.price', {'id': 'a'}).amont  | has no field 'amont'
          found('s.price', {'id': input.who.email}) | an id, which is never erased
          priced(input.who.email, 'x')          | an id, which is never erased
          cel.bind(id, input.who.email, found('price', {'id': id})) | an id, which is never erased
          [input.who.email].all(id, found('s.price', {'id': id})) | an id, which is never erased
          """)
  void aMistakeIsALinkError(String expression, String message) {
    assertThatThrownBy(() -> DecisionHarness.link(program(expression, "MORE", "")))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FIELD       | known: {type: boolean, derive: "%s"}                           | A derived field cannot use
          FIELD       | known: {type: boolean, derive: "priced('a', 'b')"}             | A derived field cannot use
          FIELD       | known: {type: boolean, migrate: "%s"}                          | 'migrate' cannot use
          PROJECTIONS | projections: {all: {roles: [clerk], where: "%s"}}              | A projection's 'where' cannot use
          MORE        | effects: {e: {adapter: webhook@1, target: t, while: "%s"}}     | An effect's 'while' cannot use
          MORE        | effects: {e: {adapter: webhook@1, target: t, onSuccess: {action: update, payload: {note: "string(%s)"}}}} | An effect's return cannot use
          MORE        | set: {note: "lookup('s.customer', {'code': 'a'}).email"}       | s.customer.email is personal
          """)
  void isRefusedWhereItsAnswerWouldGoStaleOrOutliveAnErasure(
      String slot, String text, String message) {
    String program = program("1", slot, text.formatted("found('s.price', {'id': 'p'})"));
    assertThatThrownBy(() -> DecisionHarness.link(program)).hasMessageContaining(message);
  }
}

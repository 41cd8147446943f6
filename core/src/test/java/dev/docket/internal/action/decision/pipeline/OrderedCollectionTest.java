package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.explanation.PlanBuilder;
import dev.docket.internal.action.explanation.Viewer;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderedCollectionTest {

  private static final String PROGRAM =
      """
      blueprint: stock
      roles: [clerk]
      modules:
        s:
          entities:
            product:
              facets:
                identity:
                  fields:
                    lots: {type: collection, of: lot, by: product}
                    open: {type: collection, of: lot, by: product, where: item.left > 0, sort: -rank}
                    FIELD
                  actions:
                    create: {roles: [clerk]}
                    ask:
                      roles: [clerk]
                      then: [STEP]
                      output: {answer: "ASK"}
            lot:
              facets:
                identity:
                  fields:
                    product: {type: ref, to: product}
                    rank: {type: integer}
                    left: {type: integer}
                    day: {type: date}
                    note: {type: string, personal: true}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
              projections:
                all: {roles: [clerk], fields: [product, left, day]}
      """;

  private static String program(String field, String step, String ask) {
    return PROGRAM.replace("FIELD", field).replace("STEP", step).replace("ASK", ask);
  }

  /** The open lots are l9 to l1, and l0 is used up. */
  private static DecisionHarness stock(String field, String step, String ask) {
    var stock = new DecisionHarness(DecisionHarness.link(program(field, step, ask)));
    stock.commit("s.product.identity.create", "p", "{}");
    for (int n = 0; n < 10; n++) {
      stock.commit(
          "s.lot.identity.create",
          "l" + n,
          "{'product': 'p', 'rank': %1$s, 'left': %1$s}".formatted(n));
    }
    return stock;
  }

  private static String ask(DecisionHarness stock) {
    return Json.text(
        Json.tree(stock.commit("s.product.identity.ask", "p", "{}").results().get(0).output())
            .get("answer"));
  }

  private static long lotsRead(DecisionHarness stock) {
    return stock.last.trace().read().stream()
        .filter(row -> row.entity().name().equals("s.lot"))
        .count();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          self.open[0].rank                       | 9     | 1
          self.open[2].rank                       | 7     | 3
          (true ? self.open : self.open)[0].rank  | 9     | 1
          self.open.exists(l, l.rank == 8)        | true  | 2
          self.open.all(l, l.rank > 8)            | false | 2
          size(self.open) > 0                     | true  | 1
          0 == self.open.size()                   | false | 1
          size(self.open) >= 3                    | true  | 4
          size(self.open) == 9                    | true  | 9
          size(self.open) > -1                    | true  | 1
          self.open == []                         | false | 1
          size(self.open)                         | 9     | 9
          """)
  void anExpressionReadsOnlyTheMembersThatItNeeds(String expression, String answer, int read) {
    DecisionHarness stock = stock("", "", expression);
    assertThat(ask(stock)).isEqualTo(answer);
    assertThat(lotsRead(stock)).isEqualTo(read);
  }

  @Test
  void aLoopKeepsTheMembersThatItBeganWithAndBeforeKeepsItsOwn() {
    DecisionHarness stock =
        stock(
            "",
            "{each: self.open, as: l, while: l.left > 6, action: lot.update, id: l, payload: {rank: 0 - l.left}}",
            "[before.open.map(l, l.left), self.open.map(l, l.left)]");
    assertThat(ask(stock)).isEqualTo("[[9,8,7,6,5,4,3,2,1],[6,5,4,3,2,1,7,8,9]]");
  }

  @Test
  void anExtremeReadsOneMemberAndOnlyWhenItsOwnLeaves() {
    DecisionHarness stock = stock("least: {type: integer, min: open.left, max: 5}", "", "1");
    stock.commit("s.lot.identity.update", "l5", "{'left': 0}");
    assertThat(lotsRead(stock)).isEqualTo(1);
    stock.commit("s.lot.identity.update", "l1", "{'left': 0}");
    assertThat(lotsRead(stock)).isEqualTo(2);
    assertThat(stock.value("s.product", "p", "least")).isEqualTo("2");
    Decision pastBound =
        stock.send(
            Stream.of("l2", "l3", "l4")
                .map(id -> command("s.lot.identity.update", id, "{'left': 0}"))
                .toArray(Submission.Command[]::new));
    assertThat(DecisionHarness.outcome(pastBound)).isEqualTo("EXPRESSION_FAILED");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          where: item.left > 0, sort: day | true
          where: item.rank > 0            | false
          sort: rank                      | false
          """)
  void aPlanShowsAMemberOnlyIfWhatChoseItIsVisible(String keys, boolean shown) {
    DecisionHarness stock =
        stock(
            "some: {type: collection, of: lot, by: product, %s}".formatted(keys),
            "",
            "self.some[0].left");
    ask(stock);
    Plan plan = PlanBuilder.build(stock.last, Viewer.REQUESTER);
    assertThat(plan.results().get(0).output().containsKey("answer")).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          type: collection, of: lot, by: product, sort: rnak                  | rank
          type: collection, of: lot, by: product, sort: product.id            | holds only the entity's own values
          type: collection, of: lot, by: product, sort: version               | cannot be sorted by 'version'
          type: collection, of: lot, by: product, where: item.day < today     | A collection's 'where' cannot read 'today'
          type: collection, of: lot, by: product, where: item.product.version > 1 | only its id
          type: integer, sort: rank                                           | goes with a collection
          type: integer, min: lots                                            | 'min' takes collection.field
          type: integer, min: lots.day                                        | This must be a date
          type: string, max: lots.note                                        | Only numbers, dates and timestamps
          type: integer, min: lots.left, max: lots.left                       | cannot stand beside 'min'
          type: integer, min: lots.left, required: true                       | absent when there are no members
          type: integer, min: lots.left, unique: true                         | changes with other instances
          type: integer, max: lots.left, where: item.note == 'a'              | other subjects' personal values
          """)
  void aMistakeIsALinkError(String field, String message) {
    assertThatThrownBy(() -> DecisionHarness.link(program("x: {" + field + "}", "", "1")))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"self.open[9999].rank, committed", "size(self.open), BUDGET_EXCEEDED"})
  void theLimitCountsTheMembersThatAreRead(String expression, String outcome) {
    DecisionHarness stock = stock("", "", expression);
    Row lot = stock.row("s.lot", "l1");
    for (int n = 0; n < DecisionLimits.MEMBERS; n++) {
      stock.state.put(new Row(lot.entity(), "more" + n, 1, 100 + n, false, lot.values()));
    }
    assertThat(DecisionHarness.outcome(stock.send("s.product.identity.ask", "p", "{}")))
        .isEqualTo(outcome);
  }

  @ParameterizedTest
  @CsvSource({"item.left < 3, 3", "item.rank < 3, 0"})
  void aPlanDoesNotCountTheTurnsOfALoopThatAHiddenValueEnds(String condition, int reached) {
    DecisionHarness stock =
        stock(
            "",
            "{each: self.lots, while: %s, action: lot.update, id: item}".formatted(condition),
            "1");
    ask(stock);
    assertThat(PlanBuilder.build(stock.last, Viewer.REQUESTER).commands())
        .filteredOn(step -> step.action().endsWith("update") && step.reached())
        .hasSize(reached);
  }

  @Test
  void whileNeedsALoop() {
    assertThatThrownBy(
            () -> DecisionHarness.link(program("", "{action: update, while: true}", "1")))
        .hasMessageContaining("goes with 'each'");
  }
}

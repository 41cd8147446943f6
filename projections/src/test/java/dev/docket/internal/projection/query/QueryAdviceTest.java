package dev.docket.internal.projection.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A second passes at each look at the clock, so every query is slow. */
class QueryAdviceTest {
  private static final Actor CLERK = Actor.of("a", "t", "clerk");
  private static final QueryRequest ITEMS = QueryRequest.of(DepotModel.ITEM, "all").limit(1);
  private static final AtomicLong SECONDS = new AtomicLong();
  private static final InMemoryNode NODE =
      new InMemoryNode(
          ((InstantSource) () -> Instant.ofEpochSecond(SECONDS.incrementAndGet()))
              .withZone(ZoneOffset.UTC));

  @BeforeAll
  static void fill() {
    NODE.deploy(DepotModel.PROGRAM);
    for (int batch = 0; batch < 10; batch++) {
      ActionCommand[] creates =
          Stream.generate(
                  () ->
                      ActionCommand.of(
                          "stock.item.create", null, Map.of("amount", 1, "active", true)))
              .limit(100)
              .toArray(ActionCommand[]::new);
      assertThat(NODE.call(new ExecuteActions(CLERK, ActionRequest.of(creates))).error()).isNull();
    }
  }

  @AfterAll
  static void close() {
    NODE.close();
  }

  @Test
  void aSlowQueryNamesTheIndexThatWouldServeIt() {
    assertThat(advice(ITEMS.sortedBy(Sort.desc("amount"))))
        .isEqualTo("An index would help: add [-amount] to the indexes of stock.item.");
    assertThat(advice(ITEMS.where(Filter.eq("kind", "Cog")).sortedBy(Sort.asc("due"))))
        .contains("[kind, due]");
    assertThat(
            advice(
                ITEMS
                    .where(Filter.test("amount", Operator.GT, 5))
                    .sortedBy(Sort.asc("keeper.name"))))
        .contains("[amount]");
  }

  @Test
  void anIndexedOrderStillLacksAnIndexForItsRange() {
    assertThat(advice(ITEMS.where(Filter.test("amount", Operator.GT, 5)))).contains("[amount]");
  }

  @Test
  void theFirstKeysOfAnIndexNeedNoneOfTheirOwn() {
    assertThat(advice(ITEMS.where(Filter.eq("active", true)).groupedBy(List.of("kind")))).isNull();
  }

  @Test
  void oneThatAnIndexServesCanOnlyCountLess() {
    QueryRequest served = ITEMS.where(Filter.eq("active", true)).sortedBy(Sort.desc("mass"));

    assertThat(advice(served)).contains("page.countUpTo");
    assertThat(advice(served.countingUpTo(10))).isNull();
    assertThat(advice(served.where(Filter.eq("active", false)))).isNull();
    assertThat(advice(ITEMS)).isNull();
  }

  @Test
  void aSmallTableGetsNoAdvice() {
    assertThat(
            NODE.call(
                    new RunQuery(
                        Actor.of("a", "empty", "clerk"), ITEMS.sortedBy(Sort.desc("amount"))))
                .advice())
        .isNull();
  }

  @Test
  void aQueryThatRunsOutOfBudgetIsRefusedWithTheAdvice() {
    var query = new RunQuery(CLERK, ITEMS.sortedBy(Sort.asc("amount")));

    assertThatThrownBy(
            () ->
                NODE.queries()
                    .readAll(
                        query,
                        pages -> {
                          throw ErrorCode.BUDGET_EXCEEDED.refusal("Too slow.");
                        }))
        .hasMessageEndingWith(
            "Too slow. An index would help: add [amount] to the indexes of stock.item.");
  }

  private static String advice(QueryRequest request) {
    return NODE.call(new RunQuery(CLERK, request)).advice();
  }
}

package dev.docket.internal.projection.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagingTest {
  private static final Actor CLERK = Actor.of("a", "t", "clerk");
  private static final QueryRequest ITEMS = QueryRequest.of(DepotModel.ITEM, "all").limit(2);

  private final InMemoryNode node = new InMemoryNode();

  @BeforeEach
  void fill() {
    node.deploy(DepotModel.PROGRAM);
    List.of("b", "d", "f", "h", "j").forEach(this::create);
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void aCursorHoldsItsPlaceWhenRowsBeforeItComeAndItsOwnRowGoes() {
    QueryRecord first = node.call(new RunQuery(CLERK, ITEMS));
    create("a");
    create("e");
    node.commit(CLERK, "stock.item.delete", "d", Map.of());

    QueryRecord second = node.call(new RunQuery(CLERK, ITEMS.after(first.page().next())));

    assertThat(List.of(ids(first), ids(second))).containsExactly("bd", "ef");
    assertThat(second.total()).isEqualTo(6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"locale: sv\ntimeZone: Pacific/Apia", "timeZone: Asia/Kolkata"})
  void aCursorIsRefusedOnceTheLocaleOrTimeZoneHasChanged(String settings) {
    var second =
        new RunQuery(CLERK, ITEMS.after(node.call(new RunQuery(CLERK, ITEMS)).page().next()));

    node.deploy(DepotModel.PROGRAM.replace("timeZone: Pacific/Apia", settings));

    assertThatThrownBy(() -> node.call(second))
        .hasMessageContaining("Start again from the first page");
  }

  @Test
  void readAllGivesEveryPageFromTheRequestedOneWithOneTotal() {
    List<QueryRecord> pages = readAll(ITEMS);

    assertThat(pages).map(PagingTest::ids).containsExactly("bd", "fh", "j");
    assertThat(pages).map(QueryRecord::total).containsOnly(5L);
    assertThat(readAll(ITEMS.after(pages.get(0).page().next()))).isEqualTo(pages.subList(1, 3));
  }

  @Test
  void aFullLastPageHasNoCursor() {
    assertThat(readAll(ITEMS.limit(5))).map(PagingTest::ids).containsExactly("bdfhj");
  }

  /** Pages of so many rows are bounded by a sample, and an export's later ones are not. */
  @Test
  void thePagesOfALongUnindexedOrderEqualItsExport() {
    var random = new Random(1);
    for (int batch = 0; batch < 5; batch++) {
      ActionCommand[] creates =
          Stream.generate(() -> random.nextInt(150))
              .map(
                  n ->
                      n < 5
                          ? Map.<String, Object>of()
                          : Map.<String, Object>of("amount", n, "title", "é" + n))
              .map(values -> ActionCommand.of("stock.item.create", null, values))
              .limit(100)
              .toArray(ActionCommand[]::new);
      assertThat(node.call(new ExecuteActions(CLERK, ActionRequest.of(creates))).error()).isNull();
    }

    for (Sort first : List.of(Sort.asc("amount"), Sort.desc("amount"), Sort.desc("title"))) {
      QueryRequest request = ITEMS.selecting("amount").sortedBy(first, Sort.desc("id")).limit(4);
      List<QueryRecord> exported = readAll(request);
      assertThat(exported.stream().mapToInt(page -> page.rows().size()).sum()).isEqualTo(505);
      for (int i = 1; i < exported.size(); i += 5) {
        QueryRequest later = request.after(exported.get(i - 1).page().next());
        assertThat(node.call(new RunQuery(CLERK, later))).isEqualTo(exported.get(i));
      }
    }
  }

  private void create(String id) {
    node.commit(CLERK, "stock.item.create", id, Map.of("title", id));
  }

  private List<QueryRecord> readAll(QueryRequest request) {
    return node.queries().readAll(new RunQuery(CLERK, request), Stream::toList);
  }

  private static String ids(QueryRecord page) {
    return Json.trees(page.rows()).stream()
        .map(row -> row.get("id").stringValue())
        .collect(joining());
  }
}

package dev.docket.internal.projection.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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

  private void create(String id) {
    node.commit(CLERK, "stock.item.create", id, Map.of("title", id));
  }

  private List<QueryRecord> readAll(QueryRequest request) {
    return node.queries().readAll(new RunQuery(CLERK, request), Stream::toList);
  }

  private static String ids(QueryRecord page) {
    return page.rows().stream().map(row -> row.get("id").stringValue()).collect(joining());
  }
}

package dev.docket.internal.projection.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.QueryChecker;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.internal.projection.query.sql.RowSource;
import dev.docket.internal.projection.query.sql.SqlQuery;
import dev.docket.query.AsOf;
import dev.docket.query.Filter;
import dev.docket.query.Include;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.ExecuteListener;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** What reports, {@code include} and {@code any} may be asked, and what they keep hidden. */
class ReportAndMemberRulesTest {
  private static final String PROGRAM =
      """
      blueprint: tree
      roles: [clerk, board]
      modules:
        m:
          entities:
            node:
              facets:
                identity:
                  fields:
                    parent: {type: ref, to: node}
                    children: {type: collection, of: node, by: parent}
                    owner: {type: string, default: ann}
                    note: {type: string, maxLength: 1000000}
                    size: {type: integer, default: 1}
                    day: {type: date}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
              projections:
                all: {roles: [clerk], fields: [parent, note, size, day], history: true}
                mine: {roles: [clerk], fields: [parent], where: self.owner == actor.id, history: true}
                current: {roles: [clerk], fields: [parent]}
                flat: {roles: [clerk, board], fields: [day]}
                totals:
                  roles: [board]
                  fields: [size, note]
                  search: [note]
                  group: {by: [parent], aggregates: [{fn: sum, field: size, as: sum}]}
      """;
  private static final QueryRequest ROOTS =
      QueryRequest.of("m.node", "all").where(Filter.isNull("parent"));

  private static InMemoryNode docket;

  @BeforeAll
  static void start() {
    docket = new InMemoryNode();
    docket.deploy(PROGRAM);
  }

  @AfterAll
  static void stop() {
    docket.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          board | totals | 'filter': {'field': 'size', 'op': 'eq', 'value': 1}          | "size" is neither in the group
          board | totals | 'filter': {'field': 'id', 'op': 'eq', 'value': 'a'}          | "id" is neither in the group
          board | totals | 'select': ['id']                                             | "id" is neither in the group
          board | totals | 'sort': [{'field': 'size'}]                                  | "size" is neither in the group
          board | totals | 'search': 'a'                                                | no fields to search
          board | totals | 'group': {'by': ['id']}                                      | has a group of its own
          board | totals | 'filter': {'any': 'children', 'projection': 'flat'}          | cannot test a group
          board | totals | 'include': [{'collection': 'children', 'projection': 'flat'}] | cannot add them to groups
          board | flat   | 'filter': {'any': 'children', 'projection': 'totals'}        | does not show rows with the ref 'parent'
          board | flat   | 'include': [{'collection': 'children', 'projection': 'totals'}] | does not show rows
          board | flat   | 'include': [{'collection': 'children', 'projection': 'flat'}] | does not show rows
          board | flat   | 'include': [{'collection': 'children', 'projection': 'all'}] | None of your roles
          board | flat   | 'filter': {'not': {'any': 'children', 'projection': 'all'}}  | None of your roles
          clerk | all    | 'filter': {'any': 'children', 'projection': 'current'}, 'asOf': {'position': 1} | needs history
          clerk | all    | 'filter': {'any': 'children', 'projection': 'mine', 'filter': {'field': 'size', 'op': 'isNull'}} | "size" is not a field
          clerk | all    | 'include': [{'collection': 'children', 'projection': 'mine', 'sort': [{'field': 'size'}]}] | "size" is not a field
          clerk | all    | 'include': [{'collection': 'owner', 'projection': 'all'}]    | "owner" is not a collection
          clerk | all    | 'include': [{'collection': 'children'}]                      | include[0].projection is required
          clerk | all    | 'include': [{'collection': 'children', 'projection': 'all', 'limit': 1001}] | at most 1000
          clerk | all    | 'group': {'aggregates': [{'fn': 'countDistinct', 'field': 'owner'}]} | "owner" is not a field
          clerk | all    | 'group': {'aggregates': [{'fn': 'count', 'filter': {'field': 'owner', 'op': 'isNull'}}]} | "owner" is not a field
          clerk | all    | 'group': {'by': ['day'], 'having': {'field': 'size', 'op': 'isNull'}} | "size" is neither in the group
          clerk | all    | 'group': {'by': [{'field': 'size', 'bucket': 'day'}]}        | which has no bucket
          clerk | all    | 'group': {'by': [{'field': 'note', 'bounds': ['a']}]}        | which has no bounds
          clerk | all    | 'group': {'by': [{'field': 'size', 'bounds': [2, 2]}]}       | each above the last
          clerk | all    | 'group': {'by': [{'field': 'size', 'bounds': []}]}           | one or more bounds
          clerk | all    | 'group': {'by': [{'field': 'day', 'bounds': [1]}]}           | has a bound that must be a date
          clerk | all    | 'group': {'by': [{'field': 'day', 'bounds': [], 'bucket': 'day'}]} | only one of
          clerk | all    | 'group': {'by': [{'field': 'size', 'ages': [1]}]}            | which has no ages
          clerk | all    | 'group': {'by': [{'field': 'day', 'ages': [1.5]}]}           | has a bound that must be
          clerk | all    | 'group': {'by': [{'field': 'day', 'bucket': 'week'}], 'having': {'field': 'day', 'op': 'eq', 'value': '2021-W53'}} | must be a week, such as "2030-W05"
          """)
  void aBadQueryIsRefusedWithItsCause(
      String role, String projection, String members, String cause) {
    String json = "{'entity': 'm.node', 'projection': '%s', %s}".formatted(projection, members);

    assertThatThrownBy(
            () ->
                ask(
                    Actor.of("ann", "t", role),
                    QueryRequest.read(Json.parse(json.replace('\'', '"')))))
        .hasMessageContaining(cause);
  }

  @Test
  void theDepthAndNumberOfCollectionsAreLimited() {
    Include deep = Include.of("children", "all");
    for (int i = 0; i < 50_000; i++) {
      deep = Include.of("children", "all").including(deep);
    }
    QueryRequest tooDeep = ROOTS.including(deep);
    QueryRequest tooMany =
        ROOTS.where(new Filter.Or(Collections.nCopies(17, Filter.any("children", "all", null))));

    assertThatThrownBy(() -> ask(clerk("t"), tooDeep)).hasMessageContaining("at most 4 levels");
    assertThatThrownBy(() -> ask(clerk("t"), tooMany)).hasMessageContaining("at most 16 uses");
  }

  @Test
  void aMemberThatIsHiddenNowIsHiddenInThePastToo() {
    Actor ann = clerk("past");
    addFamily(ann, "a", 2, Map.of());
    var then = new AsOf.Position(docket.store().read(ReadSnapshot::position));
    QueryRequest nested = ROOTS.including(Include.of("children", "mine")).at(then);
    QueryRequest any = ROOTS.where(Filter.any("children", "mine", Filter.eq("id", "a0"))).at(then);
    assertThat(ask(ann, any).total()).isEqualTo(1);

    docket.commit(ann, "m.node.update", "a0", Map.of("owner", "bob"));

    assertThat(Json.tree(ask(ann, nested).rows().get(0)).get("children"))
        .hasToString("{\"rows\":[{\"id\":\"a1\",\"version\":1,\"parent\":\"a\"}],\"total\":1}");
    assertThat(ask(ann, any).total()).isZero();
  }

  @Test
  void eachIncludeTakesTwoStatementsHoweverManyRowsThereAre() {
    Actor ann = clerk("statements");
    IntStream.range(0, 20).forEach(i -> addFamily(ann, "p" + i + "-", 3, Map.of()));
    QueryRequest plain = ROOTS.selecting("size");
    QueryRequest nested = plain.including(Include.of("children", "current"));

    int expected = statements(ann, plain.limit(1)) + 2;
    assertThat(statements(ann, nested.limit(1))).isEqualTo(expected);
    assertThat(statements(ann, nested.limit(20))).isEqualTo(expected);
  }

  @Test
  void anExportGoesOnFromEachPageThatItsMembersEndedEarly() {
    Actor ann = clerk("exported");
    Map<String, Object> large = Map.of("note", "x".repeat(900_000));
    List.of("a", "b", "c", "d").forEach(parent -> addFamily(ann, parent, 3, large));
    QueryRequest request = ROOTS.sortedBy(Sort.desc("id")).including(Include.of("children", "all"));

    List<QueryRecord> pages = docket.queries().readAll(new RunQuery(ann, request), Stream::toList);

    assertThat(pages)
        .map(
            page ->
                Json.trees(page.rows()).stream().map(row -> row.get("id").stringValue()).toList())
        .containsExactly(List.of("d"), List.of("c"), List.of("b"), List.of("a"));
  }

  @Test
  void aPageEndsEarlyWhenItsMembersAreLargeAndOneRowPastTheLimitIsRefused() {
    Actor ann = clerk("large");
    Map<String, Object> large = Map.of("note", "x".repeat(900_000));
    addFamily(ann, "a", 2, large);
    addFamily(ann, "b", 2, large);
    addFamily(ann, "c", 5, large);
    Include children = Include.of("children", "all");

    QueryRecord first = ask(ann, ROOTS.including(children));
    QueryRequest rest = ROOTS.after(first.page().next());

    assertThat(Json.trees(first.rows()))
        .extracting(row -> row.at("/children/rows").size())
        .containsExactly(2, 2);
    assertThat(first.total()).isEqualTo(3);
    assertThatThrownBy(() -> ask(ann, rest.including(children)))
        .hasMessageContaining("Lower a limit in include");
    ObjectNode last = Json.tree(ask(ann, rest.including(children.limit(1))).rows().get(0));
    assertThat(last.at("/children/rows/0/id").stringValue()).isEqualTo("c0");
    assertThat(last.at("/children/total").intValue()).isEqualTo(5);
  }

  private static int statements(Actor actor, QueryRequest request) {
    var count = new AtomicInteger();
    return docket
        .store()
        .read(
            snapshot -> {
              var projection =
                  AuthorizedProjection.of(
                      snapshot.program().blueprint(),
                      QuerySchema.of(snapshot.program()),
                      actor,
                      request,
                      Instant.EPOCH);
              var counting = ExecuteListener.onExecuteStart(context -> count.incrementAndGet());
              var sql = snapshot.sql().configuration().derive(counting).dsl();
              new SqlQuery(
                      sql, RowSource.current(snapshot), QueryChecker.check(projection, request))
                  .fetchPage();
              return count.get();
            });
  }

  private static void addFamily(
      Actor actor, String parent, int children, Map<String, Object> values) {
    docket.commit(actor, "m.node.create", parent, Map.of());
    var payload = new HashMap<>(values);
    payload.put("parent", parent);
    IntStream.range(0, children)
        .forEach(i -> docket.commit(actor, "m.node.create", parent + i, payload));
  }

  private static Actor clerk(String tenant) {
    return Actor.of("ann", tenant, "clerk");
  }

  private static QueryRecord ask(Actor actor, QueryRequest request) {
    return docket.call(new RunQuery(actor, request));
  }
}

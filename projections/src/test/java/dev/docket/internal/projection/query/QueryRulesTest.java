package dev.docket.internal.projection.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.QueryChecker;
import dev.docket.internal.projection.query.check.QuerySchema;
import dev.docket.query.Aggregate;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryField;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** What a query may ask, what it is told otherwise, and what its answer says of itself. */
class QueryRulesTest {
  private static final Actor CLERK = Actor.of("ann", "rules", "clerk");
  private static final QueryRequest ITEMS = QueryRequest.of(DepotModel.ITEM, "all");

  private static InMemoryNode docket;

  @BeforeAll
  static void start() {
    docket = new InMemoryNode();
    docket.deploy(DepotModel.PROGRAM);
    create(CLERK, DepotModel.KEEPER, "k", Map.of("name", "Ann", "login", "ann"));
    create(CLERK, DepotModel.ITEM, "i1", Map.of("title", "One", "keeper", "k", "price", "1.5"));
    create(CLERK, DepotModel.ITEM, "i2", Map.of("title", "Two", "price", "2"));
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
          'limit': 5                                                      | no member "limit"
          'select': 'title'                                               | select must be a list
          'select': [1]                                                   | select[0] must be text
          'select': ['keeper.login']                                      | "keeper.login" is not a field
          'search': 7                                                     | search must be text
          'search': 'a\\u0000'                                            | U+0000
          'sort': [{'field': 'title', 'dir': 'up'}]                       | sort[0].dir must be one of asc, desc
          'page': {'limit': 0}                                            | page.limit must be at least 1
          'page': {'limit': 1001}                                         | page.limit must be at most 1000
          'page': {'after': 'e30'}                                        | page.after is not a cursor
          'filter': {}                                                    | filter.field is required
          'filter': {'and': [], 'or': []}                                 | no member "or"
          'filter': {'not': {'field': 'title', 'op': 'like', 'value': 1}} | filter.not.op must be one of
          'filter': {'field': 'title', 'op': 'eq', 'value': null}         | use isNull
          'filter': {'field': 'title', 'op': 'eq', 'value': 1}            | "title" is tested with eq, whose value must be text
          'filter': {'field': 'title', 'op': 'eq', 'value': '\\ud800'}    | half a surrogate pair
          'filter': {'field': 'title', 'op': 'in', 'value': 'a'}          | must be a list
          'filter': {'field': 'kind', 'op': 'eq', 'value': 'bolt'}        | must be one of Bolt, axle, Cog
          'filter': {'field': 'price', 'op': 'gt', 'value': 1e999999999}  | at most 38 digits
          'filter': {'field': 'price', 'op': 'contains', 'value': '1'}    | "price" is of type decimal
          'filter': {'field': 'due', 'op': 'lt', 'value': '2026-02-30'}   | must be a date
          'group': {}                                                     | group needs
          'group': {'by': ['kind', 'kind']}                               | "kind" names two columns
          'group': {'aggregates': [{'fn': 'sum', 'field': 'title'}]}      | "title" is of type string, which has no sum
          'group': {'aggregates': [{'fn': 'avg'}]}                        | needs a field
          'group': {'by': ['kind']}, 'sort': [{'field': 'title'}]         | "title" is neither in the group
          'asOf': {}                                                      | either a position or a time
          'projection': 'none'                                            | has no projection "none"
          'entity': 'none'                                                | no entity "none"
          """)
  void aBadQueryIsRefusedWithItsCause(String members, String cause) {
    Problem problem = refusal(() -> docket.call(new RunQuery(CLERK, read(members))));

    assertThat(problem.code()).isEqualTo("QUERY_INVALID");
    assertThat(problem.message()).contains(cause);
  }

  @Test
  void aHiddenFieldIsRefusedExactlyAsAnUnknownOne() {
    List<Function<String, QueryRequest>> uses =
        List.of(
            ITEMS::selecting,
            field -> ITEMS.where(Filter.isNull(field)),
            field -> ITEMS.sortedBy(Sort.asc(field)),
            field -> ITEMS.groupedBy(List.of(field)),
            field -> ITEMS.groupedBy(List.of(), Aggregate.sum(field, "all")));
    for (var use : uses) {
      assertThat(Json.text(refusal(CLERK, use.apply("serial"))))
          .contains("QUERY_INVALID", "serial")
          .isEqualTo(Json.text(refusal(CLERK, use.apply("cereal"))).replace("cereal", "serial"));
    }
  }

  @Test
  void limitsBindAQueryBuiltInJavaToo() {
    Filter deep = Filter.isNull("title");
    for (int i = 0; i < 50_000; i++) {
      deep = Filter.not(deep);
    }

    assertThat(refusal(CLERK, ITEMS.where(deep)).message()).contains("32 levels");
    assertThat(
            refusal(
                    CLERK,
                    ITEMS.where(new Filter.Or(Collections.nCopies(500, Filter.isNull("title")))))
                .message())
        .contains("500 parts");
    assertThat(
            refusal(
                    CLERK,
                    ITEMS.where(Filter.test("amount", Operator.IN, Collections.nCopies(2_001, 1))))
                .message())
        .contains("2000 values");
    assertThat(refusal(CLERK, ITEMS.limit(-1)).message()).contains("page.limit");
  }

  @Test
  void aCursorServesOnlyTheQueryAndTenantThatItCameFrom() {
    String cursor = run(CLERK, ITEMS.limit(1)).page().next();
    QueryRequest next = ITEMS.after(cursor);

    assertThat(ids(CLERK, next.selecting("price"))).containsExactly("i2");
    assertThat(
            List.of(
                refusal(Actor.of("ann", "other", "clerk"), next),
                refusal(CLERK, next.sortedBy(Sort.desc("title"))),
                refusal(CLERK, next.searching("o")),
                refusal(CLERK, ITEMS.after(cursor.substring(0, cursor.length() - 1) + "x")),
                refusal(CLERK, ITEMS.after(""))))
        .allMatch(
            problem ->
                problem.is(ErrorCode.QUERY_INVALID) && problem.message().startsWith("page.after"));
  }

  @Test
  void rolesAreCheckedBeforeFields() {
    Actor guest = Actor.of("gus", "rules", "guest");

    assertThat(refusal(guest, ITEMS.selecting("cereal")).code()).isEqualTo("ACCESS_DENIED");
    assertThat(run(guest, QueryRequest.of(DepotModel.REGION, "names")).total()).isZero();
  }

  @Test
  void whereBindsEveryoneButAnAuditor() {
    QueryRequest mine = QueryRequest.of(DepotModel.ITEM, "mine");

    assertThat(ids(CLERK, mine)).containsExactly("i1");
    assertThat(ids(Actor.of("bob", "rules", "clerk"), mine)).isEmpty();
    assertThat(ids(Actor.of("bob", "rules", Roles.AUDITOR), mine)).containsExactly("i1", "i2");
    assertThat(ids(Actor.of("ann", "other", Roles.AUDITOR), mine)).isEmpty();
  }

  @Test
  void aContextMustAgreeWithTheActor() {
    assertThat(refusal(CLERK, read("'context': {'tenant': 'other'}")).code())
        .isEqualTo("ACCESS_DENIED");
    assertThat(run(CLERK, read("'context': {'tenant': 'rules'}")).total()).isEqualTo(2);
  }

  @Test
  void anAnswerDescribesItsFieldsAndSurvivesJson() {
    QueryRecord record = run(CLERK, ITEMS.selecting("keeper.name", "keeper", "kind", "price"));

    assertThat(record.fields())
        .extracting(QueryField::name)
        .containsExactly("id", "version", "keeper.name", "keeper", "kind", "price");
    assertThat(record.fields().get(2))
        .isEqualTo(
            new QueryField(
                "keeper.name", "Full name", "string", "person", "title", List.of(), null, null));
    assertThat(record.fields().get(3).to()).isEqualTo(DepotModel.KEEPER);
    assertThat(record.fields().get(4).choices()).containsExactly("Bolt", "axle", "Cog");
    assertThat(Json.text(record))
        .contains(
            "{'id':'i2','version':1,'keeper.name':null,'keeper':null,'kind':null,'price':'2.00'}"
                .replace('\'', '"'))
        .contains("\"page\":{\"next\":null}");
    assertThat(Json.MAPPER.readValue(Json.text(record), QueryRecord.class)).isEqualTo(record);
  }

  @Test
  void aWriteDropsOnlyTheAnswersThatReadIt() {
    Actor clerk = Actor.of("ann", "narrow", "clerk");
    QueryRequest names = QueryRequest.of(DepotModel.REGION, "names");
    create(clerk, DepotModel.REGION, "r", Map.of("name", "North"));
    assertThatThrownBy(() -> run(clerk, names).rows().get(0).put("name", "Spoilt by its reader"))
        .isInstanceOf(UnsupportedOperationException.class);
    long misses = docket.queries().cacheStatistics().misses();

    create(clerk, DepotModel.ITEM, "i", Map.of());
    create(Actor.of("ann", "elsewhere", "clerk"), DepotModel.REGION, "r", Map.of());

    assertThat(run(clerk, names).rows().get(0).text("name")).isEqualTo("North");
    assertThat(docket.queries().cacheStatistics().misses()).isEqualTo(misses);
  }

  @Test
  void anOlderSnapshotDoesNotGetAnAnswerOfANewerOne() {
    Actor clerk = Actor.of("ann", "overtaken", "clerk");
    QueryRequest names = QueryRequest.of(DepotModel.REGION, "names");
    create(clerk, DepotModel.REGION, "r1", Map.of("name", "North"));
    LogMark before = docket.store().read(ReadSnapshot::head);
    create(clerk, DepotModel.REGION, "r2", Map.of("name", "South"));
    var cache = new QueryCache(1 << 20);

    Function<ReadSnapshot, List<Long>> totals =
        newer -> {
          var older =
              new ReadSnapshot(
                  newer.sql(),
                  newer.log(),
                  before,
                  newer.timeline(),
                  newer.catalog(),
                  newer.beforeUse());
          Program program = newer.program();
          CheckedQuery query =
              QueryChecker.check(
                  AuthorizedProjection.of(
                      program.blueprint(), QuerySchema.of(program), clerk, names, Instant.EPOCH),
                  names);
          QueryCache.View late = cache.view(older, query);
          return List.of(cache.view(newer, query).total(() -> 2L), late.total(() -> 1L));
        };

    assertThat(docket.store().read(totals)).containsExactly(2L, 1L);
  }

  @Test
  void aLaterPageDoesNotCountAgain() {
    QueryRequest first = ITEMS.sortedBy(Sort.desc("price")).limit(1);
    String cursor = run(CLERK, first).page().next();
    long hits = docket.queries().cacheStatistics().hits();

    assertThat(run(CLERK, first.after(cursor)).total()).isEqualTo(2);
    assertThat(docket.queries().cacheStatistics().hits()).isEqualTo(hits + 1);
  }

  @Test
  void largeRowsEndAPageEarlyAndALongGapInTheLogDropsEveryAnswer() {
    Actor clerk = Actor.of("ann", "large", "clerk");
    QueryRequest items = ITEMS.limit(1_000);
    assertThat(run(clerk, items).total()).isZero();
    for (int batch = 0; batch < 11; batch++) {
      var command =
          ActionCommand.of(
              "stock.item.create", null, Map.of("title", "x".repeat(batch < 3 ? 10_000 : 1)));
      assertThat(
              docket
                  .call(
                      new ExecuteActions(
                          clerk, ActionRequest.of(Collections.nCopies(200, command))))
                  .error())
          .isNull();
    }

    QueryRecord page = run(clerk, items.sortedBy(Sort.desc("title")));
    assertThat(Json.trees(page.rows())).hasSizeBetween(100, 599);
    assertThat(page.page().next()).isNotNull();
    assertThat(run(clerk, items).total()).isEqualTo(2_200);
  }

  private static QueryRequest read(String members) {
    return QueryRequest.read(
        ITEMS.toJson().setAll((ObjectNode) Json.parse("{" + members.replace('\'', '"') + "}")));
  }

  private static void create(Actor actor, String entity, String id, Map<String, ?> payload) {
    docket.commit(actor, entity + ".create", id, payload);
  }

  private static QueryRecord run(Actor actor, QueryRequest request) {
    return docket.call(new RunQuery(actor, request));
  }

  private static List<String> ids(Actor actor, QueryRequest request) {
    return Json.trees(run(actor, request).rows()).stream()
        .map(row -> row.get("id").stringValue())
        .toList();
  }

  private static Problem refusal(Actor actor, QueryRequest request) {
    return refusal(() -> run(actor, request));
  }

  private static Problem refusal(Runnable query) {
    return assertThrows(RefusedException.class, query::run).problem();
  }
}

package dev.docket.internal.store;

import static dev.docket.internal.store.LotModel.expect;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ActionResult;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PlanActions;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.LotModel.Expectation;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.query.AsOf;
import dev.docket.query.Filter;
import dev.docket.query.Include;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Lookups, ordered collections, minimums and maximums, against {@link LotModel}. */
class OrderedCollectionsTest {

  private static final Actor CLERK = Actor.of("cy", "t", "clerk");
  private static final Actor AUDITING_CLERK = Actor.of("cy", "t", "clerk", Roles.AUDITOR);
  private static final Actor AUDITOR = Actor.of("al", "t", Roles.AUDITOR);
  private static final Actor ADMIN = Actor.of("root", "ops", Roles.ADMIN);

  @ParameterizedTest
  @EnumSource
  void everyAnswerIsTheModelsNowInThePastAndInAReplay(DatabaseVendor vendor) throws IOException {
    var settings = DocketSettings.of(TestDatabases.create(vendor));
    try (var first = DocketAssembly.start(settings);
        var second = vendor == DatabaseVendor.H2 ? null : DocketAssembly.start(settings)) {
      long seed = Long.getLong("seed", 1);
      var model = new LotModel(seed);
      var random = new Random(seed);
      start(first, program());
      Map<Long, List<String>> past = new HashMap<>();
      for (int round = 0; round < 24; round++) {
        if (round == 3) {
          first.deployFile(ProgramSource.ofText("lots.yaml", withTotals()));
        }
        // A node that has met another's write no longer speculates.
        DocketAssembly node = round > 8 && second != null && round % 2 == 0 ? second : first;
        List<List<Expectation>> requests =
            Stream.generate(
                    () -> Stream.generate(model::next).limit(1 + random.nextInt(4)).toList())
                .limit(round > 8 ? 6 : 20)
                .toList();
        Plan plan = node.call(new PlanActions(AUDITING_CLERK, request(requests.get(0))));
        assertOutputs(requests.get(0), plan.results());
        long position = send(node, requests).position();
        if (round % 3 == 0) {
          past.put(position, model.totals());
        }
        if (round >= 3 && round % 2 == 1) {
          assertThat(totals(first, null)).isEqualTo(model.totals());
        }
      }
      past.forEach((position, totals) -> assertThat(totals(first, position)).isEqualTo(totals));
      assertThat(first.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
      assertThat(first.call(ReplayRecords.all(AUDITOR)).diverged()).isEmpty();
      assertThat(whatIf(first, withTotals().replaceAll("(?<!\\{)\\bopen\\b", "usable")).diverged())
          .isEmpty();
      assertThat(
              whatIf(first, withTotals().replace("sort: receivedOn", "sort: -receivedOn"))
                  .diverged())
          .isNotEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSeedHoldsOnlyTheLotsThatWereUsed(DatabaseVendor vendor) throws IOException {
    try (var node = DocketAssembly.start(DocketSettings.of(TestDatabases.create(vendor)))) {
      start(node, program());
      send(
          node,
          List.of(
              IntStream.range(0, 100)
                  .mapToObj(
                      n ->
                          expect(
                              "lot",
                              "create",
                              "l" + n,
                              Map.of("product", "p0", "quantity", n < 40 ? 0 : 2),
                              Map.of()))
                  .toList()));
      ActionRecord taken =
          send(
              node,
              List.of(
                  List.of(
                      expect(
                          "line",
                          "create",
                          "n",
                          Map.of("product", "p0", "quantity", 5),
                          Map.of("lots", List.of("l40", "l41", "l42"))))));

      StoredRecord record =
          node.engine()
              .store()
              .runJob(job -> StoredRecord.read(job.log(), "t", taken.recordId()).orElseThrow());
      assertThat(record.firstSeed().reads().instances())
          .map(RecordedReads.InstanceRead::id)
          .filteredOn(id -> id.matches("l[0-9]+"))
          .containsExactly("l40", "l41", "l42");
      assertThat(Json.text(node.call(new ExplainRecord(AUDITOR, taken.recordId()))))
          .contains("l42")
          .doesNotContain("l43");

      QueryRequest products = QueryRequest.of("s.product", "list");
      JsonNode rows =
          rows(
              node,
              products
                  .where(Filter.any("open", "list", null))
                  .including(Include.of("open", "list").limit(1)));
      assertThat(
              rows.valueStream()
                  .map(
                      row ->
                          row.at("/open/total").asInt()
                              + " "
                              + row.at("/open/rows/0/id").asString()))
          .containsExactly("58 l42");
      assertThatThrownBy(() -> rows(node, products.where(Filter.any("open", "bare", null))))
          .hasMessageContaining("does not show all the fields that its where tests");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anIncludeHasTheOrderOfExpressionsAmongTiesAndLongTexts(DatabaseVendor vendor)
      throws IOException {
    try (var node = DocketAssembly.start(DocketSettings.of(TestDatabases.create(vendor)))) {
      start(node, program().replace("receivedOn, left]", "receivedOn, left, name, cost]"));
      String same = "x".repeat(200);
      List<String> names = List.of("Al", "al", same + "a", same + "c", same + "b", "ö", "z");
      List<Expectation> commands = new ArrayList<>();
      for (int n = 0; n < names.size(); n++) {
        Map<String, Object> lot = Map.of("product", "p0", "quantity", 1, "name", names.get(n));
        commands.add(expect("lot", "create", "l" + (9 - n), lot, Map.of()));
      }
      Map<String, Object> expected =
          Map.of(
              "open", List.of("l9", "l8", "l7", "l6", "l5", "l4", "l3"),
              "named", List.of("l4", "l3", "l7", "l6", "l5", "l9", "l8"));
      commands.add(expect("product", "show", "p0", Map.of(), expected));
      long position = send(node, List.of(commands)).position();

      QueryRequest now =
          QueryRequest.of("s.product", "list")
              .including(Include.of("open", "list"), Include.of("named", "list"));
      for (QueryRequest query : List.of(now, now.at(new AsOf.Position(position)))) {
        JsonNode product = rows(node, query).get(0);
        expected.forEach(
            (name, ids) ->
                assertThat(product.path(name).findValuesAsString("id")).as(name).isEqualTo(ids));
      }
    }
  }

  @Test
  void theyFollowAMigrationARenameAndARollback() throws IOException {
    try (var node = DocketAssembly.start(DocketSettings.of(Location.memory()))) {
      String first = withTotals();
      start(node, first);
      long received =
          send(
                  node,
                  List.of(
                      List.of(
                          lot("a", "2030-01-02", 1),
                          lot("b", "2030-01-01", 1),
                          lot("c", "2030-01-03", 2))))
              .position();
      send(node, List.of(List.of(take("n1", "b"))));

      String narrower = first.replace("where: item.left > 0", "where: item.left > 1");
      assertThatThrownBy(() -> node.deployFile(ProgramSource.ofText("lots.yaml", narrower)))
          .hasMessageContaining("restate");

      String reversed =
          first
              .replace(
                  "receivedOn: {type: date}",
                  "receivedOn: {type: date, migrate: \"old.receivedOn.addDays(-10 * old.receivedOn.day())\"}")
              .replace(".receivedOn}", ".receivedOn, restate: true}")
              .replace(".oldest}", ".oldest, restate: true}");
      node.deployFile(ProgramSource.ofText("lots.yaml", reversed));
      assertThat(totals(node, null)).startsWith("3 2029-12-04 null 2").endsWith("2029-12-04");
      assertThat(totals(node, received)).startsWith("4 2030-01-01 null 3");
      send(node, List.of(List.of(take("n2", "c"))));
      assertThat(whatIf(node, reversed).diverged())
          .as("the first take would have had c")
          .hasSize(1);
      String recoded =
          reversed.replace("unique: caseInsensitive}", "unique: caseInsensitive, migrate: old.id}");
      send(
          node,
          List.of(List.of(expect("site", "find", "s", Map.of("code", "A"), Map.of("lot", "")))));
      assertThat(whatIf(node, recoded).diverged())
          .last()
          .extracting(record -> record.now().status())
          .isEqualTo("unknown");

      node.deployFile(
          ProgramSource.ofText("lots.yaml", reversed.replaceAll("(?<!\\{)\\bopen\\b", "usable")));
      send(node, List.of(List.of(take("n3", "c"))));

      node.deployFile(ProgramSource.ofText("lots.yaml", reversed));
      assertThat(totals(node, null)).startsWith("1 2029-12-13 null 1");
      assertThat(node.call(ReplayRecords.all(AUDITOR)).diverged()).isEmpty();
      assertThat(node.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
    }
  }

  private static Expectation lot(String id, String day, int quantity) {
    return expect(
        "lot",
        "create",
        id,
        Map.of("product", "p0", "receivedOn", day, "quantity", quantity),
        Map.of());
  }

  private static Expectation take(String id, String from) {
    return expect(
        "line",
        "create",
        id,
        Map.of("product", "p0", "quantity", 1),
        Map.of("lots", List.of(from)));
  }

  private static void start(DocketAssembly node, String program) {
    node.deployFile(ProgramSource.ofText("lots.yaml", program));
    Stream<Expectation> products =
        LotModel.PRODUCTS.stream()
            .map(id -> expect("product", "create", id, Map.of("site", "s"), Map.of()));
    send(
        node,
        List.of(
            Stream.concat(Stream.of(expect("site", "create", "s", Map.of(), Map.of())), products)
                .toList()));
  }

  /** Queues them all at once, so that the writer decides some while others commit. */
  private static ActionRecord send(DocketAssembly node, List<List<Expectation>> requests) {
    List<CompletableFuture<ActionRecord>> answers =
        requests.stream()
            .map(each -> node.submit(new ExecuteActions(CLERK, request(each))))
            .toList();
    for (int index = 0; index < requests.size(); index++) {
      assertThat(answers.get(index).join().error()).isNull();
      assertOutputs(requests.get(index), answers.get(index).join().results());
    }
    return answers.get(answers.size() - 1).join();
  }

  private static ActionRequest request(List<Expectation> commands) {
    return ActionRequest.of(
        commands.stream().map(Expectation::command).toArray(ActionCommand[]::new));
  }

  private static void assertOutputs(List<Expectation> expected, List<ActionResult> results) {
    assertThat(results.stream().map(ActionResult::output))
        .isEqualTo(expected.stream().map(each -> Values.of(each.output())).toList());
  }

  private static List<String> totals(DocketAssembly node, Long position) {
    UnaryOperator<QueryRequest> when =
        query -> position == null ? query : query.at(new AsOf.Position(position));
    return Stream.concat(
            rows(
                    node,
                    when.apply(
                        QueryRequest.of("s.product", "list").including(Include.of("open", "list"))))
                .valueStream()
                .map(
                    row ->
                        Stream.of("/stock", "/oldest", "/dearest", "/open/total")
                            .map(path -> text(row.at(path)))
                            .collect(joining(" "))),
            rows(node, when.apply(QueryRequest.of("s.site", "list")))
                .valueStream()
                .map(row -> text(row.path("oldest"))))
        .toList();
  }

  private static String text(JsonNode value) {
    return value.isNull() ? "null" : value.asString();
  }

  private static JsonNode rows(DocketAssembly node, QueryRequest query) {
    return Json.tree(node.call(new RunQuery(CLERK, query))).path("rows");
  }

  private static ReplayReport whatIf(DocketAssembly node, String program) {
    return node.call(new ReplayRecords(AUDITOR, null, AnyValue.of(program)));
  }

  private static String withTotals() throws IOException {
    return program().replace("#later ", "");
  }

  private static String program() throws IOException {
    try (InputStream in = OrderedCollectionsTest.class.getResourceAsStream("lots.yaml")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}

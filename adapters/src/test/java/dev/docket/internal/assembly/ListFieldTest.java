package dev.docket.internal.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.audit.ReplayRecords;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.maintenance.VerifyLog;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.value.Values;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stored lists, through every part that reads or changes them. */
class ListFieldTest {
  private static final String PROGRAM =
      """
      blueprint: shelf
      roles: [clerk, reader]
      modules:
        s:
          entities:
            item:
              facets:
                identity:
                  fields:
                    tags: {type: list, of: string, default: []}
                    phones: {type: list, of: string, personal: true}
                    sizes: {type: list, of: integer}
                    rates: {type: list, of: {type: decimal, scale: 2}}
                    days: {type: list, of: date}
                    times: {type: list, of: timestamp}
                    flags: {type: list, of: boolean}
                    kinds: {type: list, of: {type: enum, choices: [new, old]}}
                    doubled: {type: list, of: integer, derive: "self.days.map(day, day.day() * 2)"}
                    colour: {type: string}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk], emit: {Updated: {phones: "has(self.phones) ? self.phones : []"}}}
                    erase: {roles: [clerk]}
              projections:
                all: {roles: [clerk], history: true, fields: [tags, phones, sizes, rates, days, times, flags, kinds, doubled, colour]}
                mine: {roles: [reader], where: "actor.id in self.tags || !(2.0 in self.sizes)", fields: [tags]}
      """;
  private static final List<String> AWKWARD =
      List.of(
          "", "a", "A", "a][b", "[", "]", "%1", "%", "%0", "a,b", "\"\\", "é", "😀", "\uE000", " ");

  private final Actor clerk = Actor.of("cleo", "t", "clerk", Roles.AUDITOR, Roles.ADMIN);
  private DocketAssembly docket;

  @AfterEach
  void close() {
    if (docket != null) {
      docket.close();
    }
  }

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void listsKeepTheirItemsAndAreFoundByEach(DatabaseVendor vendor) {
    start(vendor);
    var random = new Random(7);
    Map<String, List<String>> tags = new TreeMap<>();
    for (int n = 10; n < 40; n++) {
      tags.put(
          "i" + n,
          random.ints(random.nextInt(4), 0, AWKWARD.size()).mapToObj(AWKWARD::get).toList());
      commit(
          ActionCommand.of(
              "s.item.create", "i" + n, Map.of("tags", tags.get("i" + n), "sizes", List.of(2))));
    }
    send(
        "create",
        "x",
        "{'sizes': [-1, 20], 'rates': [10, '0.50'], 'days': ['2030-01-31'], 'times': ['2030-01-01T10:00:00.5+01:00'], 'flags': [false], 'kinds': ['old']}");
    send("create", "y", "{}");

    assertThat(rows("").subList(0, tags.size()))
        .extracting(row -> row.get("tags"))
        .isEqualTo(tags.values().stream().map(Json::tree).toList());
    for (String tag : AWKWARD) {
      List<String> having =
          tags.keySet().stream().filter(id -> tags.get(id).contains(tag)).toList();
      var filter = Filter.test("tags", Operator.CONTAINS, UnicodeText.decompose(tag));
      assertThat(ids(clerk, QueryRequest.of("s.item", "all").where(filter)))
          .as(tag)
          .isEqualTo(having);
    }
    assertThat(ids(Actor.of("a", "t", "reader"), QueryRequest.of("s.item", "mine")))
        .isEqualTo(
            Stream.concat(
                    tags.keySet().stream().filter(id -> tags.get(id).contains("a")), Stream.of("x"))
                .toList());
    for (String test :
        List.of(
            "'sizes', 'value': 20",
            "'rates', 'value': '10.0'",
            "'rates', 'value': 0.5",
            "'days', 'value': '2030-01-31'",
            "'times', 'value': '2030-01-01T09:00:00.500Z'",
            "'flags', 'value': false",
            "'kinds', 'value': 'old'",
            "'doubled', 'value': 62")) {
      assertThat(rows(", 'filter': {'op': 'contains', 'field': " + test + "}"))
          .as(test)
          .extracting(row -> row.get("id").asString())
          .containsExactly("x");
    }
    assertThat(rows(", 'filter': {'not': {'op': 'contains', 'field': 'sizes', 'value': 2}}"))
        .hasSize(2);
    assertThat(text(row("x", ""), "rates", "times", "tags", "phones"))
        .isEqualTo("['10.00','0.50'] ['2030-01-01T09:00:00.500Z'] [] null");
    assertThat(
            List.of(
                "'sort': [{'field': 'tags'}]",
                "'group': {'by': ['tags']}",
                "'group': {'aggregates': [{'fn': 'max', 'field': 'tags'}]}",
                "'filter': {'field': 'tags', 'op': 'eq', 'value': ['a']}",
                "'filter': {'field': 'kinds', 'op': 'contains', 'value': 'odd'}"))
        .allSatisfy(
            part ->
                assertThatThrownBy(() -> rows(", " + part))
                    .hasMessageMatching(".*(list|one of).*"));
    assertThat(
            docket
                .call(
                    new ExecuteActions(
                        clerk,
                        ActionRequest.of(
                            ActionCommand.of(
                                "s.item.create",
                                "z",
                                Map.of("tags", Collections.nCopies(101, "x".repeat(10_000)))))))
                .error()
                .message())
        .contains("characters in all");
    assertSound();
  }

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void itemsFollowADeploymentAndThePastKeepsItsValues(DatabaseVendor vendor) {
    start(vendor);
    long before =
        send(
            "create",
            "x",
            "{'tags': ['long'], 'sizes': [1, 2], 'rates': [1.5], 'kinds': ['new', 'new', 'old'], 'colour': 'red'}");
    String past = ", 'asOf': {'position': " + before + "}";
    String changed =
        PROGRAM
            .replace(
                "choices: [new, old]",
                "choices: [fresh, new], renamedChoices: {new: fresh, old: new}")
            .replace("sizes: {type: list, of: integer}", "sizes: {type: list, of: string}")
            .replace("2.0 in", "'2' in")
            .replace("scale: 2", "scale: 3")
            .replace(
                "colour: {type: string}",
                "colour: {type: list, of: string, migrate: '[old.colour]'}");

    assertThatThrownBy(
            () ->
                deploy(
                    PROGRAM.replace(
                        "of: string, default", "of: {type: string, maxLength: 2}, default")))
        .hasMessageContaining("new constraints");
    assertThatThrownBy(
            () ->
                deploy(
                    PROGRAM.replace("colour: {type: string}", "colour: {type: list, of: string}")))
        .hasMessageContaining("migrate");
    deploy(changed);

    assertThat(text(row("x", ""), "kinds", "sizes", "rates", "colour"))
        .isEqualTo("['fresh','fresh','new'] ['1','2'] ['1.500'] ['red']");
    assertThat(text(row("x", past), "kinds", "sizes", "rates", "colour"))
        .isEqualTo("['fresh','fresh','new'] [1,2] ['1.50'] 'red'");
    assertThat(rows(past + ", 'filter': {'field': 'kinds', 'op': 'contains', 'value': 'fresh'}"))
        .hasSize(1);
    assertSound();
    deploy(PROGRAM);
    assertThat(text(row("x", ""), "kinds", "sizes", "rates", "colour"))
        .isEqualTo("['new','new','old'] [1,2] ['1.50'] 'red'");
  }

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void aPersonalListIsErasedFromThePresentAndThePast(DatabaseVendor vendor) {
    start(vendor);
    long before = send("create", "x", "{'tags': ['kept'], 'phones': ['secret one']}");
    send("update", "x", "{'phones': ['secret two', 'secret three']}");

    send("erase", "x", "{}");

    assertThat(text(row("x", ""), "phones", "tags")).isEqualTo("null ['kept']");
    assertThat(text(row("x", ", 'asOf': {'position': " + before + "}"), "phones"))
        .isEqualTo("null");
    var log = new ByteArrayOutputStream();
    docket.export(clerk, log);
    assertThat(log.toString(UTF_8)).contains("kept").doesNotContain("secret");
    assertSound();
  }

  private void assertSound() {
    assertThat(docket.call(VerifyLog.by(clerk)).findings()).isEmpty();
    assertThat(docket.call(ReplayRecords.all(clerk)).diverged()).isEmpty();
  }

  private void start(DatabaseVendor vendor) {
    docket = TestRuntimes.start(vendor, Clock.systemUTC(), List.of());
    deploy(PROGRAM);
  }

  private void deploy(String program) {
    docket.call(ApplyDeployment.of(clerk, program, UUID.randomUUID().toString()));
  }

  private long send(String action, String id, String payload) {
    return commit(
        new ActionCommand("s.item." + action, id, null, Values.of(json(payload)), Map.of()));
  }

  private long commit(ActionCommand command) {
    ActionRecord record = docket.call(new ExecuteActions(clerk, ActionRequest.of(command)));
    assertThat(record.error()).isNull();
    return record.position();
  }

  private List<String> ids(Actor actor, QueryRequest query) {
    return Json.trees(docket.call(new RunQuery(actor, query)).rows()).stream()
        .map(row -> row.get("id").asString())
        .toList();
  }

  private List<ObjectNode> rows(String more) {
    return Json.trees(
        docket
            .call(
                new RunQuery(
                    clerk,
                    QueryRequest.read(
                        json("{'entity': 's.item', 'projection': 'all'" + more + "}"))))
            .rows());
  }

  private JsonNode row(String id, String more) {
    return rows(more + ", 'filter': {'field': 'id', 'op': 'eq', 'value': '" + id + "'}").get(0);
  }

  private static String text(JsonNode row, String... fields) {
    return Stream.of(fields)
        .map(field -> row.get(field).toString())
        .collect(joining(" "))
        .replace('"', '\'');
  }

  private static JsonNode json(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }
}

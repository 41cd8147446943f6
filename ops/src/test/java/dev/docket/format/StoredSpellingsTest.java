package dev.docket.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.audit.SearchRecords;
import dev.docket.bench.LocalPostgres;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.admission.verifier.ProfileVerifier;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.replay.Replayer;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.jdbc.Location;
import dev.docket.link.Installed;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import dev.docket.value.AnyValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A log that the first version of the language decided. It holds two spellings of one unique name,
 * a blank required name, decomposed ids, choices and sequences, and refusals that would now pass.
 */
class StoredSpellingsTest {
  private static final String COMPOSED = "Ren\u00e9";
  private static final String DECOMPOSED = "Rene\u0301";
  private static final Actor CLERK =
      new Actor("reader", RecordedQuery.TENANT, List.of("clerk"), Map.of("login", COMPOSED));
  private static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);

  private DocketAssembly docket;

  @ParameterizedTest
  @EnumSource
  void livesOnUnderTheLatestRules(DatabaseVendor vendor, @TempDir Path folder) throws IOException {
    Shared.require(
        vendor == DatabaseVendor.H2 || System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to import into it");
    try (var postgres = vendor == DatabaseVendor.H2 ? null : new LocalPostgres();
        InputStream export = sample()) {
      Location location =
          postgres == null ? Location.folder(folder) : Location.url(postgres.newDatabase());
      assertThat(
              new OfflineMaintenance(location).importFrom(export, ProgressListener.NONE).findings())
          .isEmpty();
      check(location);
    }
  }

  void check(Location location) throws IOException {
    try (var started = DocketAssembly.start(DocketSettings.of(location))) {
      docket = started;
      retriesFindTheirReceiptsAndRecordsTheirRules();
      queriesCompareComposedAndShowWhatIsStored();
      valuesThatWouldBeRefusedStayAndBlockNothing();
      keysAreFoundInAnySpelling();
      deploymentsRefuseOnlyNewDuplicates();
      ReplayReport replay = docket.call(ReplayRecords.all(RecordedQuery.READER));
      assertThat(replay.diverged()).isEmpty();
      assertThat(replay.identical()).isEqualTo(replay.replayed()).isGreaterThan(10);
      Engine engine = docket.engine();
      var onTables =
          new Replayer(
              engine.store(),
              engine.programs(),
              new ProgramVerifier(Installed.BUILT_IN, 0),
              ProfileVerifier::new,
              0);
      assertThat(onTables.replayAllTenants(null, null, ProgressListener.NONE).diverged()).isEmpty();
    }
    new OfflineMaintenance(location).rebuild(List.of("instances"), ProgressListener.NONE);
    assertThat(new OfflineMaintenance(location).verify(null, ProgressListener.NONE).findings())
        .isEmpty();
  }

  private void retriesFindTheirReceiptsAndRecordsTheirRules() {
    var probe = command("member.identity.probe", "decomposed", Map.of("name", COMPOSED));
    ActionRecord old =
        docket.call(new ExecuteActions(CLERK, ActionRequest.of(probe).withKey("probe")));
    assertThat(Json.tree(old.results().get(0).output()))
        .isEqualTo(json("{'found': false, 'letters': 5, 'same': false}"));
    assertThat(docket.call(new ExplainRecord(RecordedQuery.READER, old.recordId())).replay())
        .isEqualTo("identical");
    assertThat(send(probe).results().get(0).output().toString())
        .isEqualTo("{\"found\":true,\"letters\":4,\"same\":true}");

    var create =
        command("member.create", "zoe\u0308", Map.of("name", "Zoe\u0308", "partner", "composed"));
    assertThat(
            docket
                .call(new ExecuteActions(CLERK, ActionRequest.of(create).withKey("id")))
                .deduped())
        .isTrue();
  }

  private void queriesCompareComposedAndShowWhatIsStored() {
    for (String name : List.of(COMPOSED, DECOMPOSED)) {
      assertThat(column("name", "list", test("name", "eq", name)))
          .containsExactly(COMPOSED, DECOMPOSED);
      assertThat(column("id", "list", test("name", "ne", name)))
          .containsExactly("a", "b", "blank", "zoe\u0308");
      assertThat(column("id", "list", test("partner.name", "eq", name)))
          .containsExactly("zoe\u0308");
      assertThat(column("id", "list", "'search': '" + name + "'"))
          .containsExactly("composed", "decomposed");
    }
    assertThat(column("id", "list", test("name", "eq", COMPOSED) + ", 'asOf': {'position': 37}"))
        .hasSize(2);
    assertThat(column("id", "list", test("id", "eq", "zo\u00eb"))).containsExactly("zoe\u0308");
    assertThat(column("id", "list", test("level", "eq", "\u00e9lite")))
        .containsExactly("decomposed");
    assertThat(column("id", "list", test("code", "eq", ""))).containsExactly("blank");
    assertThat(column("id", "list", test("seenAt", "gte", "2026-03-01T09:30:00.123456Z")))
        .hasSize(1);
    assertThat(column("id", "list", test("seenAt", "gte", "2026-03-01T09:30:00.1234561Z")))
        .isEmpty();
    assertThat(column("town", "list", "'group': {'by': ['town']}")).containsExactly("Orl\u00e9ans");
    assertThat(column("id", "own", "'select': []")).containsExactly("decomposed");
    assertThat(column("id", "others", "'select': []")).containsExactly("composed");
  }

  private void valuesThatWouldBeRefusedStayAndBlockNothing() {
    for (String id : List.of("composed", "decomposed", "blank")) {
      assertThat(outcome("member.update", id, Map.of("note", "seen"))).isEqualTo("committed");
    }
    assertThat(column("name", "list", test("note", "eq", "seen")))
        .containsExactly(" ", COMPOSED, DECOMPOSED);
    assertThat(outcome("member.create", "third", Map.of("name", DECOMPOSED)))
        .isEqualTo("UNIQUE_VIOLATION");
    assertThat(outcome("member.update", "decomposed", Map.of("name", COMPOSED)))
        .isEqualTo("committed");
    assertThat(outcome("member.create", "c", Map.of("name", "c", "code", "")))
        .isEqualTo("committed");
    assertThat(outcome("fee.create", "f", Map.of())).isEqualTo("committed");
    assertThat(
            send(command("member.delete", "a", Map.of()), command("member.delete", "b", Map.of()))
                .error())
        .isNull();
  }

  private void keysAreFoundInAnySpelling() {
    assertThat(
            docket
                .call(
                    new GetInstanceHistory(
                        RecordedQuery.READER, "club.member", "zo\u00eb", null, 10))
                .versions())
        .hasSize(1);
    RecordFilter filter = RecordFilter.ANY.on("club.member", "zo\u00eb");
    assertThat(docket.call(new SearchRecords(RecordedQuery.READER, filter, null, 10)).records())
        .hasSize(1);
    assertThat(outcome("member.create", "zo\u00eb", Map.of("name", "z")))
        .isEqualTo("UNIQUE_VIOLATION");
    assertThat(outcome("member.update", "zo\u00eb", Map.of("note", "found")))
        .isEqualTo("committed");
    assertThat(outcome("member.update", "c", Map.of("partner", "zo\u00eb"))).isEqualTo("committed");
    assertThat(column("partner.name", "list", test("partner", "eq", "zo\u00eb")))
        .containsExactly("Zoe\u0308");
    assertThat(
            Json.tree(
                    send(command("member.ticket.draw", "c", Map.of("series", "s\u00e9rie")))
                        .results()
                        .get(0)
                        .output())
                .path("number")
                .asInt())
        .isEqualTo(2);
  }

  private void deploymentsRefuseOnlyNewDuplicates() throws IOException {
    JsonNode program = storedProgram();
    var fields = (ObjectNode) program.at("/modules/club/entities/member/facets/identity/fields");
    fields.set("phone", json("{'type': 'string'}"));
    assertThat(
            docket
                .call(new ApplyDeployment(ADMIN, AnyValue.of(program), false, null, "phone"))
                .generation())
        .isEqualTo(2);

    ((ObjectNode) fields.get("note")).put("unique", true);
    assertThatThrownBy(
            () -> docket.call(new ApplyDeployment(ADMIN, AnyValue.of(program), true, null, null)))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused ->
                assertThat(Json.text(refused.problem()))
                    .contains("identity.note")
                    .doesNotContain("identity.name"));
  }

  private List<String> column(String field, String projection, String members) {
    JsonNode query =
        json("{'entity': 'club.member', 'projection': '" + projection + "', " + members + "}");
    return Json.trees(docket.call(new RunQuery(CLERK, QueryRequest.read(query))).rows()).stream()
        .map(row -> row.path(field).asString())
        .toList();
  }

  private String outcome(String action, String id, Map<String, ?> payload) {
    ActionRecord record = send(command(action, id, payload));
    return record.error() == null ? "committed" : record.error().code();
  }

  private ActionRecord send(ActionCommand... commands) {
    return docket.call(new ExecuteActions(CLERK, ActionRequest.of(commands)));
  }

  private static ActionCommand command(String action, String id, Map<String, ?> payload) {
    return ActionCommand.of("club." + action, id, payload);
  }

  private static String test(String field, String op, String value) {
    return "'filter': {'field': '%s', 'op': '%s', 'value': '%s'}".formatted(field, op, value);
  }

  private static JsonNode json(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  private static JsonNode storedProgram() throws IOException {
    try (InputStream export = sample()) {
      return new String(export.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(line -> Json.parse(line).at("/payload/blueprint"))
          .filter(JsonNode::isObject)
          .findFirst()
          .orElseThrow();
    }
  }

  private static InputStream sample() {
    return StoredSpellingsTest.class.getResourceAsStream("spellings/log.ndjson");
  }
}

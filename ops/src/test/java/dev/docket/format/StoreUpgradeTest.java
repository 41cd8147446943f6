package dev.docket.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.audit.ReplayRecords;
import dev.docket.bench.LocalPostgres;
import dev.docket.decision.PolicyQuestion;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.EffectStatus;
import dev.docket.effect.EffectSummary;
import dev.docket.effect.ListEffects;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.Format1Upgrade;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.UpgradeWait;
import dev.docket.internal.store.DataSources;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.ListTenants;
import dev.docket.maintenance.VerifyLog;
import dev.docket.port.PolicyAdapter;
import dev.docket.proof.Checkpoint;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * Stores that the release of format 1 wrote: H2's file, and a dump of PostgreSQL. Each comes with
 * that release's answers and a checkpoint, and has a timer and a webhook pending. They never
 * change.
 */
class StoreUpgradeTest {
  private static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);

  /** Each needs a column that format 1 lacks, or fills otherwise. */
  private static final List<String> TEXT_QUERIES =
      List.of(
          "'sort': [{'field': 'name'}]",
          "'sort': [{'field': 'name', 'dir': 'desc'}], 'page': {'limit': 1}",
          "'filter': {'field': 'name', 'op': 'eq', 'value': 'Caf\u00e9'}",
          "'filter': {'field': 'name', 'op': 'contains', 'value': 'F\u00c9'}",
          "'filter': {'field': 'name', 'op': 'lt', 'value': 'F'}",
          "'filter': {'field': 'id', 'op': 'in', 'value': ['b/1', 'b3', 'new']}, 'sort': [{'field': 'name'}]",
          "'filter': {'field': 'id', 'op': 'eq', 'value': 'none'}, 'sort': [{'field': 'name'}]",
          "'group': {'by': ['name'], 'aggregates': [{'fn': 'sum', 'field': 'price'}]}");

  private static LocalPostgres postgres;

  @TempDir Path folder;
  private final SettableClock clock = new SettableClock(Instant.parse("2026-03-03T00:00:00Z"));
  private final RecordingAdapter appraiser = new RecordingAdapter("appraiser@1");
  private final CompletableFuture<Boolean> mayFinish = new CompletableFuture<>();

  private record Vetting() implements PolicyAdapter {
    @Override
    public String binding() {
      return "vetting@1";
    }

    @Override
    public boolean permits(PolicyQuestion question) {
      return true;
    }
  }

  @AfterAll
  static void stop() {
    if (postgres != null) {
      postgres.close();
    }
  }

  @Test
  void itIsNotUpgradedAsAFurtherLogAndKeepsItsTenantAsMain() throws Exception {
    Location location = unpack(DatabaseVendor.H2);
    var misplaced = DocketSettings.of(Location.memory()).withLog("east", location);
    assertThatThrownBy(() -> DocketAssembly.start(misplaced))
        .hasMessageContaining("history of its own");
    try (Connection connection = DataSources.of(location).getConnection();
        var head = connection.createStatement().executeQuery("select format from docket_head")) {
      head.next();
      assertThat(head.getInt(1)).isOne();
    }

    try (var docket = DocketAssembly.start(settings(location).withLog("east", Location.memory()))) {
      assertThat(docket.call(new ListTenants(ADMIN)).tenants())
          .containsExactly(new ListTenants.Entry(RecordedQuery.READER.tenant(), "main"));
      assertThat(docket.directory().logOf("new")).isEqualTo("east");
      assertThat(docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void itOpensWholeAndGoesOnEvenIfTheFirstStartIsCutShort(DatabaseVendor vendor) throws Exception {
    Location location = unpack(vendor);
    var offline = new OfflineMaintenance(location);
    assertThat(offline.verify(checkpoint(), ProgressListener.NONE).findings()).isEmpty();
    List<String> entries = entries(offline);
    ProgressListener cutShort =
        (position, head) -> {
          throw new IllegalStateException("Cut short");
        };
    assertThatThrownBy(() -> DocketAssembly.start(settings(location).with(cutShort)))
        .hasMessageContaining("Cut short");
    assertThat(offline.verify(checkpoint(), ProgressListener.NONE).findings()).isEmpty();

    try (var docket = DocketAssembly.start(settings(location))) {
      assertThat(docket.engine().store().read(ReadSnapshot::catalog).hasFormat1()).isFalse();
      assertWholeAndGoesOn(docket);
      assertVerifiesAndReplays(docket);
    }
    assertThat(entries(offline)).startsWith(entries.toArray(String[]::new));
  }

  @ParameterizedTest
  @EnumSource
  void itServesTheSameAnswersBeforeItsTablesAreReplacedAndAfter(DatabaseVendor vendor)
      throws Exception {
    try (var docket = startWithUpgradeHeld(unpack(vendor))) {
      List<String> meanwhile;
      try {
        assertWholeAndGoesOn(docket);
        meanwhile = textAnswers(docket);
        assertThat(docket.engine().store().read(ReadSnapshot::catalog).hasFormat1()).isTrue();
      } finally {
        mayFinish.complete(true);
      }
      new UpgradeWait(docket.engine().store()).await(UpgradeWait.REQUEST_TIMEOUT);

      assertThat(meanwhile).isEqualTo(textAnswers(docket));
      assertThat(rows(docket, books("'sort': [{'field': 'name'}]")))
          .map(row -> row.path("serial").asInt())
          .containsExactly(4, 1, 2);
      assertThat(createBook(docket, "later", "\u00c9MILE").error().code())
          .isEqualTo("UNIQUE_VIOLATION");
      assertThat(createBook(docket, "later", "Later").error()).isNull();
      assertVerifiesAndReplays(docket);
    }
  }

  @Test
  void itsTenantMovesToAnotherLogAndBackWithTheSameAnswers() throws Exception {
    DocketSettings settings =
        settings(unpack(DatabaseVendor.H2)).withLog("east", Location.memory());
    List<JsonNode> answers =
        Files.readAllLines(folder.resolve("answers.ndjson")).stream().map(Json::parse).toList();
    answers.stream()
        .filter(
            each -> each.path("kind").asString().equals("query") && !each.path("about").has("asOf"))
        .forEach(present -> present.withObjectProperty("answer").remove("position"));
    try (var docket = DocketAssembly.start(settings)) {
      for (String log : List.of("east", "main")) {
        docket.mover().move(RecordedQuery.TENANT, log, ADMIN.id(), ProgressListener.NONE);

        FormatPromiseTest.assertAnswers(docket, answers);
      }
      assertThat(createBook(docket, "new", "New").error()).isNull();
      assertThat(docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
      assertThat(docket.call(ReplayRecords.all(RecordedQuery.READER)).agrees()).isTrue();
    }
  }

  @Test
  void whatTheOldTablesCannotServeWaitsForTheNew() throws Exception {
    try (var docket = startWithUpgradeHeld(unpack(DatabaseVendor.H2))) {
      QueryRequest shelves = QueryRequest.of("desk.shelf", "list");
      QueryRequest byText = shelves.where(Filter.test("id", Operator.CONTAINS, "S-500"));
      CompletableFuture<List<JsonNode>> query;
      CompletableFuture<?> deployment;
      try {
        for (int first = 1; first <= 5_000; first += 100) {
          List<ActionCommand> creates =
              IntStream.range(first, first + 100)
                  .mapToObj(n -> ActionCommand.of("desk.shelf.create", "s-" + n, Map.of()))
                  .toList();
          docket.call(new ExecuteActions(RecordedQuery.READER, ActionRequest.of(creates)));
        }
        Executor ownThread = task -> new Thread(task).start();
        query = CompletableFuture.supplyAsync(() -> rows(docket, byText), ownThread);
        deployment =
            CompletableFuture.supplyAsync(
                () -> docket.call(ApplyDeployment.of(ADMIN, withoutHistory(docket), "k")),
                ownThread);

        assertThat(docket.call(new RunQuery(RecordedQuery.READER, shelves)).total())
            .isEqualTo(5_002);
        assertThat(
                rows(docket, byText.where(Filter.and(Filter.eq("id", "s-500"), byText.filter()))))
            .hasSize(1);
        assertThat(query).isNotDone();
        assertThat(deployment).isNotDone();
      } finally {
        mayFinish.complete(true);
      }

      assertThat(query.get())
          .map(row -> row.path("id").asString())
          .containsExactly("s-500", "s-5000");
      deployment.get();
      assertThat(docket.engine().store().read(ReadSnapshot::program).generation()).isEqualTo(3);
    }
  }

  /** The sample stores have no search, so a new store is marked as one of them would be. */
  @Test
  void aSearchFindsRowsThatHaveNoSearchTermsYet() throws Exception {
    Location location = Location.folder(folder);
    try (var docket = DocketAssembly.start(settings(location))) {
      docket.deployFile(SamplePrograms.ledger());
    }
    execute(location, "update docket_read_model set shape = 'format 1' where name = 'instances'");
    Actor teller = Actor.of("tess", "bank", "teller");
    var creates =
        List.of(
            ActionCommand.of("crm.customer.create", "c1", Map.of("name", "\u00c9mile Zola")),
            ActionCommand.of("crm.customer.create", "c2", Map.of("name", "Emily Post")),
            ActionCommand.of("bank.account.create", "a1", Map.of("number", "N-1", "owner", "c1")),
            ActionCommand.of("bank.account.create", "a2", Map.of("number", "N-2", "owner", "c2")));

    try (var docket = startWithUpgradeHeld(location)) {
      try {
        docket.call(new ExecuteActions(teller, ActionRequest.of(creates)));

        assertThat(
                Json.trees(
                    docket
                        .call(
                            new RunQuery(
                                teller,
                                QueryRequest.of("bank.account", "list").searching("zola emile")))
                        .rows()))
            .map(row -> row.path("id").asString())
            .containsExactly("a1");
        assertThat(docket.engine().store().read(ReadSnapshot::catalog).hasFormat1()).isTrue();
      } finally {
        mayFinish.complete(true);
      }
    }
  }

  private void assertWholeAndGoesOn(DocketAssembly docket) throws IOException {
    FormatPromiseTest.assertAnswers(
        docket,
        Files.readAllLines(folder.resolve("answers.ndjson")).stream().map(Json::parse).toList());
    assertThat(docket.engine().store().tail().position()).isEqualTo(checkpoint().position());
    assertThat(statuses(docket)).filteredOn(EffectStatus.PENDING::equals).hasSize(2);

    docket.deliverDue();
    assertThat(createBook(docket, "new", "Cafe\u0301").error()).isNull();
    assertThat(createBook(docket, "again", "TWO").error().code()).isEqualTo("UNIQUE_VIOLATION");
    var appraise = ActionCommand.of("desk.book.loan.appraise", "new", Map.of());
    docket.call(new ExecuteActions(RecordedQuery.READER, ActionRequest.of(appraise)));
    docket.deliverDue();

    assertThat(statuses(docket)).doesNotContain(EffectStatus.PENDING);
    assertThat(appraiser.deliveries(RecordedQuery.TENANT)).hasSize(2);
    assertThat(rows(docket, QueryRequest.of("desk.book", "list")))
        .map(row -> row.path("serial") + " " + row.path("state").asString())
        .containsExactlyInAnyOrder("1 late", "2 in", "4 in");
    assertThat(rows(docket, QueryRequest.of("desk.shelf", "list")))
        .map(row -> row.path("worth").asString() + " " + row.path("partCount"))
        .containsExactlyInAnyOrder("13.50 1", "0.00 0");
  }

  private void assertVerifiesAndReplays(DocketAssembly docket) {
    Checkpoint checkpoint = checkpoint();
    assertThat(docket.call(new VerifyLog(ADMIN, checkpoint, checkpoint.publicKey())).findings())
        .isEmpty();
    assertThat(docket.call(ReplayRecords.all(RecordedQuery.READER)).agrees()).isTrue();
  }

  private DocketAssembly startWithUpgradeHeld(Location location) {
    ProgressListener held = (position, head) -> mayFinish.join();
    return DocketAssembly.start(
        settings(location).with(held).with(Format1Upgrade.Mode.IN_BACKGROUND));
  }

  private Checkpoint checkpoint() {
    return Json.MAPPER.readValue(folder.resolve("checkpoint.json"), Checkpoint.class);
  }

  private static ActionRecord createBook(DocketAssembly docket, String id, String name) {
    var create =
        ActionCommand.of("desk.book.create", id, Map.of("name", name, "shelf", "s", "price", 2));
    return docket.call(new ExecuteActions(RecordedQuery.READER, ActionRequest.of(create)));
  }

  private static String withoutHistory(DocketAssembly docket) {
    Program program = docket.engine().store().read(ReadSnapshot::program);
    return Json.text(program.blueprint().source()).replace("\"history\":true", "\"history\":false");
  }

  private static List<String> textAnswers(DocketAssembly docket) {
    return TEXT_QUERIES.stream()
        .map(members -> Json.text(docket.call(new RunQuery(RecordedQuery.READER, books(members)))))
        .toList();
  }

  private static QueryRequest books(String members) {
    String json = "{'entity': 'desk.book', 'projection': 'list', " + members + "}";
    return QueryRequest.read(Json.parse(json.replace('\'', '"')));
  }

  private DocketSettings settings(Location location) {
    return DocketSettings.of(location).withClock(clock).with(appraiser).with(new Vetting());
  }

  private static List<JsonNode> rows(DocketAssembly docket, QueryRequest query) {
    return List.copyOf(Json.trees(docket.call(new RunQuery(RecordedQuery.READER, query)).rows()));
  }

  private static List<EffectStatus> statuses(DocketAssembly docket) {
    return docket.call(ListEffects.of(RecordedQuery.READER, null)).effects().stream()
        .map(EffectSummary::status)
        .toList();
  }

  private static List<String> entries(OfflineMaintenance offline) {
    var export = new ByteArrayOutputStream();
    offline.export(export);
    return export.toString(UTF_8).lines().filter(line -> line.startsWith("{\"position\"")).toList();
  }

  private Location unpack(DatabaseVendor vendor) throws IOException, SQLException {
    String name = "v1-stores/" + vendor.name().toLowerCase(Locale.ROOT) + ".zip";
    try (var zip = new ZipInputStream(getClass().getResourceAsStream(name))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Files.copy(zip, folder.resolve(entry.getName()));
      }
    }
    if (vendor == DatabaseVendor.H2) {
      return Location.folder(folder);
    }
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to upgrade a store in it");
    postgres = postgres == null ? new LocalPostgres() : postgres;
    Location location = Location.url(postgres.newDatabase());
    execute(location, Files.readString(folder.resolve("dump.sql")));
    return location;
  }

  private static void execute(Location location, String statements) throws SQLException {
    try (Database database = Database.openWithoutMigrating(location);
        Connection connection = database.dedicated(List.of())) {
      connection.createStatement().execute(statements);
      connection.commit();
    }
  }
}

package dev.docket.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.api.Docket;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.audit.SearchRecords;
import dev.docket.bench.LocalPostgres;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.instance.Instance;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.removal.TenantRemover;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.ListTenants;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Verification;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * Logs that a release once wrote, which every later release must read the same way. If this fails,
 * fix the code and leave the files alone.
 */
class FormatPromiseTest {
  private static final List<String> SAMPLES = List.of("v1", "v2");

  /** Sentences for people may be reworded, and a cursor is good only for its own store. */
  private static final Set<String> NOT_PROMISED = Set.of("summary", "page");

  @Test
  void theSamplesUseEveryEventAtItsPresentRevision() throws IOException {
    Set<String> used = new TreeSet<>();
    List<JsonNode> lines = new ArrayList<>();
    for (String sample : SAMPLES) {
      lines.addAll(lines(sample, "log.ndjson"));
    }
    lines.addAll(lines("v2-logs", "main.ndjson"));
    lines.addAll(lines("v2-logs", "east.ndjson"));
    lines.stream()
        .filter(line -> line.has("type"))
        .forEach(line -> used.add(line.path("type").asString() + "@" + line.path("revision")));

    assertThat(LogFormat.CODEC.types().stream().map(LogFormat.CODEC::nameOf))
        .filteredOn(name -> !name.value().endsWith(".snapshot"))
        .map(name -> name.value() + "@" + name.revision())
        .isSubsetOf(used);
  }

  @Test
  void whatNodesOfOneFormatShareStaysAsItWas() throws IOException {
    for (int format = LogFormat.OLDEST_WRITTEN; format <= LogFormat.VERSION; format++) {
      JsonNode released = lines("v" + format, "shapes.json").get(0);
      assertThat(released.properties())
          .as("A change needs the next format, or a new sample if format %d is unreleased", format)
          .containsAll(SharedShapes.of(format).properties());
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachImportsVerifiesReplaysAndAnswersAsItDid(DatabaseVendor vendor, @TempDir Path folder)
      throws IOException {
    Shared.require(
        vendor == DatabaseVendor.H2 || System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to import into it");
    try (var postgres = vendor == DatabaseVendor.H2 ? null : new LocalPostgres()) {
      for (String sample : SAMPLES) {
        check(
            sample,
            open(sample, "log.ndjson"),
            postgres == null
                ? Location.folder(folder.resolve(sample))
                : Location.url(postgres.newDatabase()));
      }
    }
  }

  @Test
  void severalLogsImportAndKeepTheirTenants(@TempDir Path folder) throws IOException {
    for (String log : List.of("main", "east")) {
      try (InputStream export = open("v2-logs", log + ".ndjson")) {
        var store = new OfflineMaintenance(Location.folder(folder.resolve(log)));
        assertThat(store.importFrom(export, ProgressListener.NONE).findings()).isEmpty();
      }
    }
    DocketSettings settings =
        DocketSettings.of(Location.folder(folder.resolve("main")))
            .withLog("east", Location.folder(folder.resolve("east")));

    try (var docket = DocketRuntime.start(settings)) {
      assertThat(docket.call(VerifyLog.by(SampleLogsWriter.ADMIN)).findings()).isEmpty();
      assertThat(docket.call(new ListTenants(SampleLogsWriter.ADMIN)).tenants())
          .contains(
              new ListTenants.Entry("acme", "main"),
              new ListTenants.Entry("b/2", "east"),
              new ListTenants.Entry("moved", "east"));
      for (String tenant : List.of("acme", "b/2", "moved")) {
        var query =
            new RunQuery(Actor.of("wren", tenant, "writer"), QueryRequest.of("desk.pad", "list"));
        assertThat(docket.call(query).rows())
            .extracting(row -> row.get("text"))
            .containsExactly(tenant);
      }
    }
  }

  /** Import, rebuild, verify, replay, queries, explanations, repeats, effects and clusters. */
  @Test
  void aLogOfOlderRevisionsIsUpcastToTheSameAnswers(@TempDir Path folder) throws Exception {
    Location location = Location.folder(folder);
    List<Object> payloads = new ArrayList<>();
    try (InputStream sample = open("v2", "log.ndjson");
        InputStream again = open("v2", "log.ndjson")) {
      check("v2", RevisionZero.rewrite(sample), location);
      ExportReader.read(
          again,
          null,
          (entry, events) -> {
            if (!entry.isRemoved()) {
              payloads.add(LogFormat.CODEC.decode(entry).payload());
            }
          });
    }

    try (var docket = DocketAssembly.start(DocketSettings.of(location));
        var events = docket.engine().events().openStream(null)) {
      for (Object payload : payloads) {
        assertThat(events.nextAvailable().getPayload())
            .usingRecursiveComparison()
            .isEqualTo(payload);
      }
      for (JsonNode line : lines("v2", "log.ndjson")) {
        if (line.path("type").asString("").equals("instance.created")
            && line.path("payload").isObject()) {
          assertThat(load(docket.engine(), line.path("stream").asString()).version()).isPositive();
        }
      }
    }
  }

  /** Verification finds any row that the removal of some kind of event leaves behind. */
  @Test
  void aTenantWithEveryEventLeavesNoRowWhenItIsRemoved(@TempDir Path folder) throws IOException {
    Location location = Location.folder(folder);
    check("v2", open("v2", "log.ndjson"), location);
    try (var docket = DocketAssembly.start(DocketSettings.of(location))) {
      docket.call(new SearchRecords(RecordedQuery.READER, RecordFilter.ANY, null, 1));
      TenantRemover remover = docket.logs().main().remover();
      remover.begin(new RemovalEvent.Started(RecordedQuery.READER.tenant(), "admin"), log -> {});
      remover.finish(ProgressListener.NONE);

      Verification verified =
          docket.call(VerifyLog.by(Actor.of("admin", "operations", Roles.ADMIN)));
      assertThat(verified.findings()).isEmpty();
      assertThat(verified.projections()).contains("clusters", "jobs", "records", "history");
    }
  }

  private record Load(String tenant, String stream) implements WriterCommand<Instance.Snapshot> {}

  private static Instance.Snapshot load(Engine engine, String stream) {
    var instances = engine.aggregates().cached(Instance.class);
    engine
        .writer()
        .handle(Load.class, load -> instances.load(load.stream()).invoke(Instance::snapshot));
    return engine.writer().send(new Load("", stream)).join();
  }

  private static void check(String sample, InputStream export, Location location)
      throws IOException {
    try (export) {
      assertThat(
              new OfflineMaintenance(location).importFrom(export, ProgressListener.NONE).findings())
          .isEmpty();
    }
    try (var docket = DocketRuntime.start(DocketSettings.of(location))) {
      assertThat(docket.call(VerifyLog.by(Actor.of("admin", "operations", Roles.ADMIN))).findings())
          .isEmpty();
      ReplayReport replay = docket.call(ReplayRecords.all(RecordedQuery.READER));
      assertThat(replay.diverged()).isEmpty();
      assertThat(replay.admissions().diverged()).isEmpty();
      assertThat(replay.identical()).isPositive();
      assertAnswers(docket, lines(sample, "answers.ndjson"));
    }
  }

  static void assertAnswers(Docket docket, List<JsonNode> answers) {
    for (JsonNode recorded : answers) {
      RecordedQuery now =
          RecordedQuery.ask(docket, recorded.path("kind").asString(), recorded.path("about"));
      assertKept(now.kind() + " " + now.about(), recorded.path("answer"), now.answer());
    }
  }

  /** An answer may gain members, but may not lose or change one. */
  private static void assertKept(String path, JsonNode was, JsonNode now) {
    if (was.isObject()) {
      was.propertyNames().stream()
          .filter(name -> !NOT_PROMISED.contains(name))
          .forEach(name -> assertKept(path + "/" + name, was.get(name), now.path(name)));
    } else if (was.isArray()) {
      assertThat(now.size()).as(path).isEqualTo(was.size());
      IntStream.range(0, was.size())
          .forEach(i -> assertKept(path + "/" + i, was.get(i), now.path(i)));
    } else {
      assertThat(now.toString()).as(path).isEqualTo(was.toString());
    }
  }

  private static List<JsonNode> lines(String sample, String file) throws IOException {
    try (InputStream in = open(sample, file)) {
      return new String(in.readAllBytes(), UTF_8).lines().map(Json::parse).toList();
    }
  }

  private static InputStream open(String sample, String file) {
    return FormatPromiseTest.class.getResourceAsStream(sample + "/" + file);
  }
}

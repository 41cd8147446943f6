package dev.docket.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.bench.LocalPostgres;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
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
    for (String sample : SAMPLES) {
      lines(sample, "log.ndjson").stream()
          .filter(line -> line.has("type"))
          .forEach(line -> used.add(line.path("type").asString() + "@" + line.path("revision")));
    }
    assertThat(LogFormat.CODEC.types().stream().map(LogFormat.CODEC::nameOf))
        .filteredOn(name -> !name.value().endsWith(".snapshot"))
        .map(name -> name.value() + "@" + name.revision())
        .isSubsetOf(used);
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
            postgres == null
                ? Location.folder(folder.resolve(sample))
                : Location.url(postgres.newDatabase()));
      }
    }
  }

  private static void check(String sample, Location location) throws IOException {
    try (InputStream export = open(sample, "log.ndjson")) {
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
      for (JsonNode recorded : lines(sample, "answers.ndjson")) {
        RecordedQuery now =
            RecordedQuery.ask(docket, recorded.path("kind").asString(), recorded.path("about"));
        assertKept(now.kind() + " " + now.about(), recorded.path("answer"), now.answer());
      }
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

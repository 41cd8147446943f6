package dev.docket.internal.projection.cluster;

import static dev.docket.fixtures.ClusterClient.json;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.admission.ListHistory;
import dev.docket.admission.RunEvent;
import dev.docket.admission.WatchRun;
import dev.docket.api.Docket;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.InMemoryAdmissionStore;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.fixtures.ScriptedVerifier;
import dev.docket.internal.admission.service.AdmissionService;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.receipt.ReceiptIndex;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.internal.support.Router;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What only the log can show: agreement with the memory store, restarts, nodes and rebuilds. */
class ClustersOnLogTest {
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2030-01-02T03:04:05Z"), ZoneOffset.UTC);
  private static final ObjectNode GRAPH = SampleGraphs.sequence("a");
  private static final List<ObjectNode> GRAPHS =
      List.of(GRAPH, SampleGraphs.sequence("a", "b"), SampleGraphs.sized("a"));

  private static DocketAssembly start(Location location) {
    return DocketAssembly.start(
        DocketSettings.of(location)
            .withClock(CLOCK)
            .withCachedAggregates(1)
            .with(new ScriptedVerifier()));
  }

  private static ClusterClient via(Docket docket, ClusterClient client) {
    return new ClusterClient(docket, client.actor(), client.cluster());
  }

  private static String history(ClusterClient client) {
    return Json.text(
        client.docket().call(new ListHistory(client.actor(), client.cluster(), 0, 100)));
  }

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void randomCallsGetTheSameAnswersInMemoryAndOnTheLogAndAfterARebuild(DatabaseVendor vendor) {
    var memory = new Router();
    try (var admission =
            new AdmissionService(new InMemoryAdmissionStore(), new ScriptedVerifier(), CLOCK);
        var log = start(TestDatabases.create(vendor))) {
      admission.register(memory);
      var random = new Random(vendor.ordinal());
      var clients = Stream.generate(() -> ClusterClient.fresh(memory)).limit(3).toList();
      Set<String> succeeded = new HashSet<>();
      for (int step = 0; step < 300; step++) {
        ClusterClient client = pick(random, clients);
        String method =
            pick(
                random,
                List.of(
                    "apply",
                    "apply",
                    "apply",
                    "update",
                    "stop",
                    "retry",
                    "resubmit",
                    "delete",
                    "delete",
                    "get",
                    "watch"));
        JsonNode params = params(method, client.get().get("status"), step, random);
        JsonNode expected = client.send(method, params).join();
        assertThat(via(log, client).send(method, params).join())
            .as("step %s: %s %s", step, method, params)
            .isEqualTo(expected);
        succeeded.add(expected.has("result") ? method : expected.at("/error/data/code").asString());
      }
      assertThat(succeeded)
          .contains(
              "apply",
              "update",
              "stop",
              "resubmit",
              "delete",
              "watch",
              "GONE",
              "IDEMPOTENCY_REUSE",
              "RUN_CONFLICT");
      log.engine()
          .rebuilder()
          .rebuild(List.of(ClusterIndex.MODEL, ReceiptIndex.MODEL), ProgressListener.NONE);
      for (ClusterClient client : clients) {
        assertThat(via(log, client).get()).isEqualTo(client.get());
        assertThat(history(via(log, client))).isEqualTo(history(client));
      }
    }
  }

  /** Mostly right for the cluster's status, so that sequences get far. */
  private static JsonNode params(String method, JsonNode status, int step, Random random) {
    ObjectNode params =
        Json.object()
            .put(
                "ifGeneration",
                random.nextInt(8) == 0
                    ? random.nextInt(3)
                    : status.get("observedGeneration").asLong(0))
            .put(
                "idempotencyKey", "k" + (random.nextInt(6) == 0 ? random.nextInt(step + 1) : step));
    JsonNode run = random.nextInt(6) == 0 ? json("'run-1'") : status.get("currentRunId");
    JsonNode input = json(pick(random, List.of("null", "null", "{'size': 1e2}")));
    return switch (method) {
      case "apply" ->
          switch (random.nextInt(6)) {
            case 0 ->
                params
                    .remove(List.of("idempotencyKey"))
                    .put("dryRun", true)
                    .set("graph", pick(random, GRAPHS));
            case 1 -> params.set("graph", pick(random, GRAPHS));
            default -> params.set("graph", pick(random, GRAPHS)).set("input", input);
          };
      case "update" ->
          params
              .put("suspended", random.nextInt(4) == 0)
              .set("labels", json("{'step': %s}", "s" + step));
      case "stop" -> params.put("mode", pick(random, List.of("drain", "force")));
      case "resubmit" ->
          random.nextBoolean()
              ? params.set("ifRunId", run)
              : params.set("ifRunId", run).set("replacementInput", input);
      case "delete" -> params.set("ifRunId", run);
      case "watch" -> json("{'runId': %s}", "run-" + random.nextInt(5));
      case "get" -> Json.object();
      default -> params;
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void anApplyNoticesDamageToTheIndexOfTheNodesOwnAdmission(DatabaseVendor vendor) {
    String apply = "{'graph': %s, 'input': null, 'idempotencyKey': %s}";
    try (var log = start(TestDatabases.create(vendor))) {
      ReadStore store = log.engine().store();
      ReadModelVersion version = store.read(snapshot -> snapshot.version(ClusterIndex.MODEL));
      for (String damage :
          List.of(
              "update " + version.name(ClusterIndex.ENTRIES) + " set last_cursor = 99",
              "update " + version.name(ClusterIndex.ENTRIES) + " set sequence = sequence + 100",
              "delete from " + version.name(ClusterIndex.ENTRIES),
              "delete from " + version.name(ClusterIndex.CLUSTERS))) {
        ClusterClient client = ClusterClient.fresh(log);
        client.must("apply", apply, GRAPHS.get(0), "first");
        client.must("apply", apply, GRAPHS.get(1), "second");
        store.runJob(
            job -> {
              job.sql().execute(damage);
              job.commit();
              return damage;
            });

        JsonNode answer = client.send("apply", json(apply, GRAPHS.get(0), "third")).join();

        assertThat(answer.at("/error/data/code").asString()).as(damage).isEqualTo("INTERNAL_ERROR");
      }
    }
  }

  @Test
  void stateReceiptsCountersAndWatchesCarryOnAfterARestart(@TempDir Path folder)
      throws InterruptedException {
    String create = "{'graph': %s, 'input': {'size': 0.1}, 'idempotencyKey': 'k'}";
    ClusterClient client;
    JsonNode before;
    try (var first = start(Location.folder(folder))) {
      client = ClusterClient.fresh(first);
      client.must("apply", create, SampleGraphs.sized("a"));
      client.touch(40); // Enough for a snapshot, which the second start then loads.
      client.stop();
      before = client.get();
    }
    try (var second = start(Location.folder(folder))) {
      client = via(second, client);
      assertThat(client.get()).isEqualTo(before);
      assertThat(client.must("apply", create, SampleGraphs.sized("a")).get("deduped").asBoolean())
          .isTrue();
      assertThat(watch(client, "cursor-42").poll(30, TimeUnit.SECONDS).cursor())
          .isEqualTo("cursor-43");
      client.must("resubmit", "{'ifGeneration': 1, 'ifRunId': 'run-1', 'idempotencyKey': 'r'}");
      JsonNode event = Json.tree(watch(client, null).poll(30, TimeUnit.SECONDS));
      assertThat(event.get("cursor").asString()).isEqualTo("cursor-44");
      assertThat(event.at("/event/admission/seedInput").toString()).isEqualTo("{\"size\":0.1}");
    }
  }

  @Test
  void twoNodesShareAClusterAndEachWatchesTheOthersCommits() throws InterruptedException {
    String url = TestDatabases.postgresUrl();
    DocketSettings settings = DocketSettings.of(Location.url(url)).with(new ScriptedVerifier());
    try (var one = DocketAssembly.start(settings);
        var two = DocketAssembly.start(settings)) {
      ClusterClient here = ClusterClient.fresh(one);
      ClusterClient there = via(two, here);
      BlockingQueue<RunEvent> seen = watch(there, null);
      here.start(GRAPH);
      assertThat(seen.poll(30, TimeUnit.SECONDS).cursor()).isEqualTo("cursor-1");
      there.touch(1);
      here.touch(1);
      assertThat(there.stop().get("atCursor").asString()).isEqualTo("cursor-5");
      for (int cursor = 2; cursor <= 5; cursor++) {
        assertThat(seen.poll(30, TimeUnit.SECONDS).cursor()).isEqualTo("cursor-" + cursor);
      }
    }
  }

  @Test
  void getFailsClosedOnAnAlteredProjectionUntilItIsRebuilt() {
    try (var docket = start(Location.memory())) {
      ClusterClient client = ClusterClient.fresh(docket);
      client.start(GRAPH);
      client.stop();
      JsonNode before = client.get();
      String marks =
          docket
              .engine()
              .store()
              .read(snapshot -> snapshot.version(ClusterIndex.MODEL).name(ClusterIndex.ENTRIES));
      docket
          .engine()
          .store()
          .runJob(
              workshop -> {
                workshop.sql().execute("delete from " + marks + " where last_cursor = 3");
                workshop.commit();
                return true;
              });
      assertThat(client.get()).isEqualTo(json("{'code': 'INTERNAL_ERROR'}"));
      docket.engine().rebuilder().rebuild(List.of(ClusterIndex.MODEL), ProgressListener.NONE);
      assertThat(client.get()).isEqualTo(before);
    }
  }

  private static BlockingQueue<RunEvent> watch(ClusterClient client, String fromCursor) {
    var events = new LinkedBlockingQueue<RunEvent>();
    client
        .docket()
        .call(new WatchRun(client.actor(), client.cluster(), null, fromCursor))
        .start(
            new WatchRun.Listener() {
              @Override
              public CompletableFuture<?> onEvent(RunEvent event) {
                return completedFuture(events.add(event));
              }

              @Override
              public void onOverflow(String lastDeliveredCursor) {
                throw new AssertionError("The watcher kept up");
              }
            });
    return events;
  }
}

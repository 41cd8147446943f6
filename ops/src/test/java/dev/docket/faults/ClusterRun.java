package dev.docket.faults;

import static dev.docket.faults.FinalStateCheck.require;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.docket.faults.PatroniCluster.Loss;
import dev.docket.internal.json.Json;
import dev.docket.simulation.Choices;
import dev.docket.simulation.TenantRequests;
import dev.docket.simulation.checker.History;
import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.checker.HistoryChecker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Takes three nodes on two logs through one fault after another, each under the load of two new
 * tenants, and gives all that the clients saw to the simulation's checker.
 */
final class ClusterRun implements RealFaults.Run {
  private static final List<String> LOGS = List.of("main", "east");
  private static final int WRITES_AROUND_FAULT = 20;
  private static final long FREEZE_MS = 5_000;
  private static final long EXPOSURE_MS = 3_000;
  private static final long DRAIN_MS = 1_000;

  private final TestEnvironment environment;
  private final PatroniCluster patroni;
  private final RecordingReceiver receiver = new RecordingReceiver();
  private final List<ServerProcess> nodes;
  private final HistoryRecorder recorder;
  private final Choices choices = new Choices(System.nanoTime());
  private final List<String> tenants = new ArrayList<>();
  private final Timings outages = new Timings();
  private String current = "the start";

  ClusterRun(TestEnvironment environment) throws IOException {
    this.environment = environment;
    patroni = environment.patroni();
    nodes =
        environment.addNodes(
            3,
            Map.of(
                "DOCKET_DB", environment.newDatabase(),
                "DOCKET_LOGS_EAST_DB", environment.newDatabase(),
                "DOCKET_TARGETS_FAR_URL", receiver.url(),
                "DOCKET_TARGETS_FAR_SECRET", Base64.getEncoder().encodeToString(new byte[24])));
    recorder = new HistoryRecorder(nodes);
  }

  @Override
  public void run() throws IOException {
    Instant began = Instant.now();
    Path next = environment.nextBuild();
    nodes.forEach(ServerProcess::start);
    nodes.forEach(ServerProcess::awaitHealth);
    recorder.deploy();
    under("no fault", tenant -> BoundedWait.pause(FREEZE_MS));
    for (String log : List.of("main", "east", "main", "east")) {
      under("a kill of a writer", tenant -> kill(environment.writerOf(log)));
      under("a freeze of a writer", tenant -> freeze(environment.writerOf(log)));
    }
    under(Loss.POSTGRESQL.toString(), tenant -> failOver(Loss.POSTGRESQL, false));
    under(Loss.MACHINE.toString(), tenant -> failOver(Loss.MACHINE, false));
    under("a kill of a primary that was cut off", tenant -> failOver(Loss.POSTGRESQL, true));
    under("a move", tenant -> move(tenant, false));
    under("a move", tenant -> move(tenant, false));
    under("a move whose node is killed", tenant -> move(tenant, true));
    under("a rolling upgrade", tenant -> upgrade(next));
    current = "the faults";
    check(began);
  }

  /** New tenants go to the log that has the fewest, so each log gets one of the two. */
  private void under(String fault, Consumer<String> inject) {
    current = fault;
    try (var first = new TenantLoad(recorder, choices);
        var second = new TenantLoad(recorder, choices)) {
      List<TenantLoad> loads = List.of(first, second);
      loads.forEach(load -> tenants.add(load.tenant()));
      loads.forEach(load -> load.awaitWrites(WRITES_AROUND_FAULT));
      loads.forEach(TenantLoad::takeFigures);
      inject.accept(first.tenant());
      loads.forEach(load -> load.awaitWrites(WRITES_AROUND_FAULT));
      TenantLoad.Figures one = first.takeFigures();
      TenantLoad.Figures other = second.takeFigures();
      Duration outage =
          Collections.max(List.of(one.longestWithoutWrite(), other.longestWithoutWrite()));
      outages.add(fault, outage);
      System.out.printf(
          "%s: %.1f s without a write. Failed, of %d requests: %s%n",
          fault,
          outage.toMillis() / 1e3,
          one.sent() + other.sent(),
          Stream.concat(one.failed().stream(), other.failed().stream())
              .collect(groupingBy(code -> code, counting())));
    }
  }

  /** It starts again only once the others have had time to take over. */
  private static void kill(ServerProcess node) {
    node.kill();
    BoundedWait.pause(FREEZE_MS);
    node.restart();
  }

  private static void freeze(ServerProcess node) {
    node.signal("STOP");
    node.drain();
    BoundedWait.pause(FREEZE_MS);
    node.signal("CONT");
    node.awaitHealth();
  }

  private void failOver(Loss loss, boolean cutOff) {
    String before = patroni.primary();
    Runnable kill = patroni.killer(loss);
    if (cutOff) {
      patroni.exposeUnreplicatedCommits();
      BoundedWait.pause(EXPOSURE_MS);
    }
    kill.run();
    patroni.awaitPrimaryOtherThan(before);
    patroni.heal();
    nodes.forEach(ServerProcess::awaitHealth);
  }

  private void move(String tenant, boolean killsItsNode) {
    String to = LOGS.get(1 - LOGS.indexOf(logOf(tenant)));
    String request = Json.text(Map.of("tenant", tenant, "to", to));
    recorder.move(
        tenant,
        to,
        () -> {
          if (killsItsNode) {
            nodes.get(1).post("/admin/jobs/move", request);
            BoundedWait.pause(choices.nextInt(100, 500));
            kill(nodes.get(1));
          }
          BoundedWait.await("the move to be taken", () -> runMove(nodes.get(0), request));
        });
    require(logOf(tenant).equals(to), tenant + " did not arrive", Json.parse(request));
  }

  /** False if other long work, such as an erasure, kept the move from beginning. */
  private static boolean runMove(ServerProcess node, String request) {
    JsonNode started = node.post("/admin/jobs/move", request);
    var job = new AtomicReference<>(started);
    BoundedWait.await(
        "a job",
        () -> {
          job.set(node.get("/admin/jobs/" + started.path("jobId").asString()));
          return !job.get().path("state").asString().equals("running");
        });
    if (job.get().at("/error/code").asString("").equals("OVERLOADED")) {
      return false;
    }
    require(job.get().path("state").asString().equals("done"), "A job failed", job.get());
    return true;
  }

  private String logOf(String tenant) {
    return nodes
        .get(0)
        .get("/admin/tenants")
        .path("tenants")
        .valueStream()
        .filter(placed -> placed.path("tenant").asString().equals(tenant))
        .findFirst()
        .orElseThrow()
        .path("log")
        .asString();
  }

  /** The steps of docs/operate/upgrading.md. */
  private void upgrade(Path jar) {
    for (ServerProcess node : nodes) {
      node.drain();
      BoundedWait.pause(DRAIN_MS);
      node.stop();
      node.install(jar);
      node.restart();
    }
    JsonNode raised = nodes.get(0).post("/admin/upgrade", "{}");
    require(raised.path("raised").size() == LOGS.size(), "A log kept its format", raised);
  }

  private void check(Instant began) throws IOException {
    for (String tenant : tenants) {
      BoundedWait.await(tenant + "'s effects", () -> hasNoPendingEffect(tenant));
      for (ServerProcess node : nodes) {
        Call read = recorder.send(node, Kind.QUERY, tenant, TenantRequests.query("m.account"));
        require(read.answer().has("rows"), "A query was not answered", read.answer());
      }
    }
    var history =
        new History(
            tenants,
            began,
            Instant.now(),
            recorder.calls(),
            receiver.attempts(),
            recorder.readLogs());
    JsonNode verified = nodes.get(0).post("/admin/verify", "{}");
    require(verified.path("ok").asBoolean(), "verify has findings", verified);
    for (String tenant : tenants) {
      JsonNode replayed =
          nodes
              .get(0)
              .tryPost(HistoryRecorder.actor(tenant), "/audit/replay", "{}", BoundedWait.LIMIT)
              .orElseThrow();
      require(
          replayed.path("diverged").isEmpty() && replayed.path("identical").asLong(0) > 0,
          "A replay differs",
          replayed);
    }
    Files.write(environment.historyFile(), Json.bytes(history));
    new HistoryChecker().check(history);
    outages.print();
    System.out.printf(
        "The checker, verify and replay passed %,d calls of %d tenants and %,d deliveries, in %d s.%n",
        history.calls().size(),
        tenants.size(),
        history.attempts().size(),
        Duration.between(began, Instant.now()).toSeconds());
  }

  private boolean hasNoPendingEffect(String tenant) {
    JsonNode page = nodes.get(0).get(HistoryRecorder.actor(tenant), "/effects?status=pending");
    boolean none = page.required("effects").isEmpty();
    BoundedWait.pause(none ? 0 : 1_000);
    return none;
  }

  @Override
  public String toString() {
    return current;
  }
}

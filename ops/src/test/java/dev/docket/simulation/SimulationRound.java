package dev.docket.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.h2.H2FilePath;
import dev.docket.internal.support.Threads;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Verification;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.simulation.Workload.SendRequest;
import dev.docket.simulation.checker.History;
import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.History.Kind;
import dev.docket.simulation.checker.SerializabilityChecker;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One seed's workload, run by concurrent clients on a new database. The seed fixes the requests,
 * the faults and the receiver's answers. The threads are real, so it does not fix how they
 * interleave.
 */
final class SimulationRound {
  static final int NODES_ON_POSTGRES = 3;
  private static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);
  private static final int CLIENTS = 6;
  private static final int TRIES = 3;
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final long seed;
  private final Database database;
  private final DocketSettings settings;
  private final FlakyReceiver receiver;
  private final AtomicReferenceArray<SimulatedNode> nodes;
  private final SimulatedClock clock = new SimulatedClock();
  private final AtomicLong ticks = new AtomicLong();
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final CoverageCounts coverage;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("simulation"));

  /** A new, empty database, with a JDBC URL by which the round reads it directly. */
  record Database(Location location, String url) {
    static Database h2(Path folder) {
      return new Database(
          Location.folder(folder),
          "jdbc:h2:"
              + H2FilePath.of(folder.resolve("docket").toString())
              + ";DATABASE_TO_LOWER=TRUE");
    }

    static Database postgres(String url) {
      return new Database(Location.url(url), url);
    }

    boolean isShared() {
      return DatabaseVendor.of(location).isShared();
    }
  }

  /** Jumps when it is told to, and otherwise moves just enough that no two readings are equal. */
  private static final class SimulatedClock extends Clock {
    private final AtomicLong micros = new AtomicLong();

    @Override
    public Instant instant() {
      return Instant.parse("2030-01-01T00:00:00Z")
          .plus(micros.incrementAndGet(), ChronoUnit.MICROS);
    }

    void pass(Duration time) {
      micros.addAndGet(time.toNanos() / 1_000);
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }

  SimulationRound(long seed, Database database, CoverageCounts coverage) {
    this.seed = seed;
    this.database = database;
    this.coverage = coverage;
    receiver = new FlakyReceiver(seed);
    settings =
        DocketSettings.of(database.location())
            .withClock(clock)
            .with(receiver)
            .withCachedAggregates(List.of(1, 100, 100, 3).get(Math.floorMod(seed, 4)));
    nodes = new AtomicReferenceArray<>(database.isShared() ? NODES_ON_POSTGRES : 1);
  }

  /** Runs the round and checks it. A failure names the seed. */
  History run(int steps) {
    try {
      History history = play(steps);
      SerializabilityChecker.check(history);
      audit(nodes.get(0).docket);
      coverage.add(history);
      return history;
    } catch (Exception | AssertionError failure) {
      throw new AssertionError(
          "Seed %d failed on %s: %s%nRun it again with: ops/docket simulate --seed %d --rounds 1 --steps %d"
              .formatted(seed, DatabaseVendor.of(database.location()), failure, seed, steps),
          failure);
    } finally {
      IntStream.range(0, nodes.length())
          .mapToObj(nodes::get)
          .filter(Objects::nonNull)
          .forEach(liveNode -> liveNode.docket.close());
      threads.shutdown();
    }
  }

  private History play(int steps) throws Exception {
    IntStream.range(0, nodes.length()).forEach(node -> start(node).docket.startDelivery());
    var workload = new Workload(seed);
    workload.opening().forEach(this::ask);
    var plan = new ConcurrentLinkedQueue<>(Stream.generate(workload::next).limit(steps).toList());
    Runnable client =
        () -> Stream.generate(plan::poll).takeWhile(Objects::nonNull).forEach(this::take);
    CompletableFuture.allOf(
            Stream.generate(() -> CompletableFuture.runAsync(client, threads))
                .limit(CLIENTS)
                .toArray(CompletableFuture[]::new))
        .get(LIMIT.toSeconds(), TimeUnit.SECONDS);
    settle();
    return new History(List.copyOf(calls), receiver.attempts(), readLog());
  }

  private void take(Workload.Step step) {
    if (step instanceof SendRequest ask) {
      for (int tries = 0; tries < TRIES; tries++) {
        JsonNode answer =
            ask(new SendRequest(ask.node() + tries, ask.kind(), ask.tenant(), ask.request()));
        if (!ask.request().has("idempotencyKey")
            || !answer.path("refused").asString("").matches("NO_ANSWER|STORE_UNAVAILABLE")) {
          return;
        }
      }
    } else if (step instanceof Workload.InjectFault arm) {
      liveNode(arm.node()).injector.arm(arm.fault());
    } else if (step instanceof Workload.PassTime pass) {
      clock.pass(pass.time());
    } else if (step instanceof Workload.Restart restart) {
      synchronized (this) { // Before another client can break it.
        restart(restart.node() % nodes.length(), restart.clean()).docket.startDelivery();
      }
    }
  }

  private JsonNode ask(SendRequest ask) {
    SimulatedNode liveNode = liveNode(ask.node());
    long began = ticks.incrementAndGet();
    ObjectNode request =
        ask.kind() == Kind.EXECUTE
            ? ask.request().deepCopy().put("source", "call-" + began)
            : ask.request();
    JsonNode answer =
        liveNode.answer(new SendRequest(ask.node(), ask.kind(), ask.tenant(), request), threads);
    calls.add(
        new Call(
            began,
            ticks.incrementAndGet(),
            ask.node() % nodes.length(),
            ask.kind(),
            ask.tenant(),
            request,
            answer));
    return answer;
  }

  /** Waits out a restart, or the clients would spend the whole workload on it. */
  private synchronized SimulatedNode liveNode(int node) {
    return nodes.get(node % nodes.length());
  }

  private SimulatedNode start(int node) {
    nodes.set(node, new SimulatedNode(settings, new FaultInjector(coverage)));
    return nodes.get(node);
  }

  private synchronized SimulatedNode restart(int node, boolean clean) {
    SimulatedNode old = nodes.get(node);
    old.disconnect();
    if (clean) {
      old.injector.disarm();
      old.docket.close();
    }
    old.injector.cut();
    if (!clean) {
      threads.execute(old.docket::close);
      loseWhatIsNotSynced();
    }
    coverage.count(clean ? "restarts" : "crashes");
    return start(node);
  }

  private void loseWhatIsNotSynced() {
    if (!database.isShared()) {
      try (Connection connection = DriverManager.getConnection(database.url())) {
        connection.createStatement().execute("shutdown immediately");
      } catch (SQLException failure) {
        throw new IllegalStateException(failure);
      }
    }
  }

  /**
   * Reads each node as the faults left it, crashes them all, and lets every effect run to its end.
   */
  private void settle() {
    IntStream.range(0, nodes.length()).forEach(node -> liveNode(node).injector.disarm());
    readEverything();
    IntStream.range(0, nodes.length()).forEach(node -> restart(node, false));
    for (int hours = 0; hours < 100 && liveNode(hours).docket.deliverDue().isPresent(); hours++) {
      clock.pass(Duration.ofHours(1));
    }
    readEverything();
  }

  private void readEverything() {
    for (int node = 0; node < nodes.length(); node++) {
      for (String tenant : Workload.TENANTS) {
        ask(new SendRequest(node, Kind.GET, tenant, Json.object()));
        for (String entity : List.of("m.pool", "m.account")) {
          ask(
              new SendRequest(
                  node,
                  Kind.QUERY,
                  tenant,
                  Json.object().put("entity", entity).put("projection", "list")));
        }
      }
    }
  }

  private List<Entry> readLog() {
    var export = new ByteArrayOutputStream();
    nodes.get(0).docket.export(ADMIN, export);
    return export
        .toString(UTF_8)
        .lines()
        .map(Json::parse)
        .filter(line -> line.has("position"))
        .map(
            line ->
                new Entry(
                    line.get("position").asLong(),
                    line.get("stream").asString(),
                    line.get("type").asString(),
                    line.get("tenant").asString(),
                    line.get("metadata"),
                    line.get("payload")))
        .toList();
  }

  /**
   * Docket's own verification covers what the model does not: the hash chain, snapshots and every
   * table.
   */
  private static void audit(DocketRuntime docket) {
    Verification verification = docket.call(VerifyLog.by(ADMIN));
    if (!verification.ok()) {
      throw new AssertionError(verification.findings());
    }
    for (String tenant : Workload.TENANTS) {
      ReplayReport replay =
          docket.call(ReplayRecords.all(Actor.of("auditor", tenant, Roles.AUDITOR)));
      if (!replay.agrees()) {
        throw new AssertionError(replay);
      }
    }
  }
}

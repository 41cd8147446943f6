package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.GetBulkJob;
import dev.docket.bulk.StartBulkJob;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.jdbc.Location;
import dev.docket.query.Filter;
import dev.docket.query.Operator;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.util.FileSystemUtils;

/**
 * A job against the same requests sent concurrently, and a firing that selects nothing in many
 * tenants.
 */
final class JobBench {

  private static final String PROGRAM =
      """
      blueprint: jobs
      modules:
        m:
          schedules:
            daily: {cron: "0 7 * * *", action: item.touch, where: self.turns < 0}
          entities:
            item:
              facets:
                identity:
                  fields: {turns: {type: integer, default: 0}}
                  actions:
                    create: {roles: ["*"]}
                    touch: {roles: ["*", "docket:system"], set: {turns: self.turns + 1}}
              projections:
                list: {roles: ["*"], fields: [turns]}
      """;
  private static final String TOUCH = "m.item.identity.touch";
  private static final int IN_FLIGHT = 64;
  private static final int TENANTS = 2_000;
  private static final int ROUNDS = 3;

  private final DocketRuntime docket;

  private JobBench(DocketRuntime docket) {
    this.docket = docket;
  }

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    String only = System.getProperty("only", "");
    try {
      if (!only.equals("postgres")) {
        run("H2", Location.folder(work.resolve("data")));
      }
      if (!only.equals("h2")) {
        run("PostgreSQL", Location.url(postgres.newDatabase()));
      }
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static void run(String name, Location location) throws Exception {
    try (var docket = DocketRuntime.start(DocketSettings.of(location))) {
      docket.deployFile(ProgramSource.ofText("jobs.yaml", PROGRAM));
      docket.startDelivery();
      var bench = new JobBench(docket);
      Measurements.table(
          name + ", instances",
          "A job, per second",
          IN_FLIGHT + " requests in flight",
          "Another caller's write, ms",
          "Heap, MB");
      bench.compare(10_000, 2);
      bench.compare(100_000, 0);
    }
    var clock = new SettableClock(Instant.now());
    try (var docket = DocketRuntime.start(DocketSettings.of(location).withClock(clock))) {
      new JobBench(docket).fireForNothing(clock);
    }
  }

  private void compare(int count, int warmUps) throws Exception {
    Actor actor = Actor.of("ann", "t" + count);
    send(
        count / 100,
        n ->
            new ExecuteActions(
                actor,
                ActionRequest.of(
                    IntStream.range(100 * n, 100 * (n + 1))
                        .mapToObj(id -> ActionCommand.of("m.item.create", "i" + id, Map.of()))
                        .toList())));
    var job = new Measurements();
    var plain = new Measurements();
    var beside = new Measurements();
    for (int round = -warmUps; round < ROUNDS; round++) {
      Measurements waits = round < 0 ? new Measurements() : beside;
      double jobSeconds = Measurements.seconds(() -> runJob(actor, count, waits));
      double plainSeconds = Measurements.seconds(() -> send(count, n -> touch(actor, "i" + n)));
      if (round >= 0) {
        job.add(count / jobSeconds);
        plain.add(count / plainSeconds);
      }
    }
    System.gc();
    Measurements.row(
        Measurements.text("%,d", count),
        job.spread("%,.0f"),
        plain.spread("%,.0f"),
        beside.spread("%.0f"),
        Measurements.text(
            "%d", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20));
  }

  /** Meanwhile another caller of the tenant writes. */
  private void runJob(Actor actor, int count, Measurements waits) throws Exception {
    BulkRequest request =
        BulkRequest.of(TOUCH, "list", Map.of()).where(Filter.test("turns", Operator.GTE, 0));
    BulkJob job = docket.call(new StartBulkJob(actor, request));
    Actor other = Actor.of("bob", actor.tenant());
    while (job.status() == BulkJob.Status.RUNNING) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      waits.add(1e3 * Measurements.seconds(() -> docket.call(touch(other, "i0"))));
      job = docket.call(new GetBulkJob(actor, job.jobId()));
    }
    require(job.committed() == count, "The job did not commit on every instance");
  }

  private void fireForNothing(SettableClock clock) throws Exception {
    send(
        TENANTS,
        n ->
            new ExecuteActions(
                Actor.of("ann", "small" + n),
                ActionRequest.of(ActionCommand.of("m.item.create", "i", Map.of()))));
    var firing = new Measurements();
    for (int round = 0; round < Measurements.ROUNDS; round++) {
      clock.set(clock.instant().plus(Duration.ofDays(1)));
      firing.add(1e3 * Measurements.seconds(docket::deliverDue));
    }
    System.out.println(
        Measurements.text(
            "%nA firing that selects nothing in %,d tenants: %s ms",
            TENANTS, firing.spread("%.0f")));
  }

  private static ExecuteActions touch(Actor actor, String id) {
    return new ExecuteActions(actor, ActionRequest.of(ActionCommand.of(TOUCH, id, Map.of())));
  }

  private void send(int count, IntFunction<ExecuteActions> request) {
    Deque<CompletableFuture<ActionRecord>> inFlight = new ArrayDeque<>();
    for (int n = 0; n < count || !inFlight.isEmpty(); n++) {
      if (n >= count || inFlight.size() == IN_FLIGHT) {
        require(inFlight.remove().join().error() == null, "A request was refused");
      }
      if (n < count) {
        inFlight.add(docket.submit(request.apply(n)));
      }
    }
  }
}

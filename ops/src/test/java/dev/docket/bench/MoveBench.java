package dev.docket.bench;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bench.LoadGenerator.Load;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.projection.engine.ProgressListener;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/**
 * Moves a tenant whose clients send as fast as they can, there and back, and times their requests
 * and those of a neighbour on each log.
 */
final class MoveBench {

  private static final int TRANSFERS = Integer.getInteger("transfers", 100_000);
  private static final Duration BASELINE = Duration.ofSeconds(5);
  private static final Duration NEIGHBOUR_PAUSE = Duration.ofMillis(20);
  private static final String TENANT = DocketLedger.TELLER.tenant();

  private final DocketAssembly docket;
  private final DocketAssembly moving;
  private final LoadGenerator load;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private MoveBench(DocketAssembly docket, DocketAssembly moving, LoadGenerator load) {
    this.docket = docket;
    this.moving = moving;
    this.load = load;
  }

  static void run(LocalPostgres postgres) throws Exception {
    Measurements.table(
        "Transfers before",
        "Move",
        "Seconds",
        "Transfers a second",
        "Longest request ms",
        "Neighbour on main, p50 / p99 / longest ms",
        "Neighbour on east");
    for (int transfers : List.of(TRANSFERS / 10, TRANSFERS)) {
      Map<String, Object> settings =
          Map.of(
              "docket.db", postgres.newDatabase(), "docket.logs.east.db", postgres.newDatabase());
      var ledger = new DocketLedger(settings);
      try (var load = new LoadGenerator("The moving tenant", ledger);
          var other = Boolean.getBoolean("otherNode") ? new DocketLedger(settings) : null) {
        ledger.docket().directory().place(TENANT, "main");
        DocketLedger.seed(ledger.docket());
        Bench.note("writing " + transfers + " transfers");
        load.run(Load.SPREAD, () -> load.transfers() < transfers);
        new MoveBench(ledger.docket(), (other == null ? ledger : other).docket(), load).run();
      }
    }
  }

  private void run() throws Exception {
    try {
      for (String log : List.of("east", "main")) {
        docket.directory().place("on " + log, log);
      }
      for (String log : List.of("east", "main")) {
        measure(
            "to " + log, () -> moving.mover().move(TENANT, log, "bench", ProgressListener.NONE));
      }
      measure("none", () -> Thread.sleep(BASELINE.toMillis()));
    } finally {
      threads.shutdown();
    }
  }

  private void measure(String label, Measurements.Work move) throws Exception {
    long before = load.transfers();
    var running = new AtomicBoolean(true);
    Future<LoadGenerator.Round> own = threads.submit(() -> load.run(Load.SPREAD, running::get));
    Future<long[]> onMain = threads.submit(neighbour("on main", running));
    Future<long[]> onEast = threads.submit(neighbour("on east", running));
    double seconds;
    try {
      seconds = Measurements.seconds(move);
    } finally {
      running.set(false);
    }
    Measurements.row(
        Measurements.text("%,d", before),
        label,
        Measurements.text("%.1f", seconds),
        Measurements.text("%,.0f", own.get().perSecond()),
        Measurements.text(
            "%,.0f", Arrays.stream(own.get().latenciesNanos()).max().orElseThrow() / 1e6),
        percentiles(onMain.get()),
        percentiles(onEast.get()));
  }

  private Callable<long[]> neighbour(String tenant, AtomicBoolean running) {
    var create = ActionCommand.of("crm.customer.create", null, Map.of("name", "Customer"));
    var request = new ExecuteActions(Actor.of("tess", tenant, "teller"), ActionRequest.of(create));
    return () -> {
      LongStream.Builder latencies = LongStream.builder();
      while (running.get()) {
        long start = System.nanoTime();
        DocketLedger.committed(docket.call(request));
        latencies.add(System.nanoTime() - start);
        LockSupport.parkNanos(NEIGHBOUR_PAUSE.toNanos());
      }
      return latencies.build().sorted().toArray();
    };
  }

  private static String percentiles(long[] sorted) {
    int last = sorted.length - 1;
    return Measurements.text(
        "%.0f / %.0f / %.0f",
        sorted[last / 2] / 1e6, sorted[last * 99 / 100] / 1e6, sorted[last] / 1e6);
  }
}

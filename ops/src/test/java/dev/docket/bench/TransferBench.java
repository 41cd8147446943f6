package dev.docket.bench;

import dev.docket.bench.LoadGenerator.Load;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The ledger's transfer on Docket, the peer and the floor, in interleaved rounds on one PostgreSQL.
 */
final class TransferBench {
  /** Many short ones, since a shared machine's speed drifts within seconds. */
  private static final int ROUNDS = 11;

  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final int WARM_UP_TURNS = 4;

  private final LocalPostgres postgres;
  private final List<Cell> cells = new ArrayList<>();

  /** One system under one load. Times are in microseconds for each transfer. */
  private record Cell(
      Load load,
      LoadGenerator system,
      Measurements rate,
      Measurements java,
      Measurements database,
      Measurements commits) {
    Cell(Load load, LoadGenerator system) {
      this(
          load,
          system,
          new Measurements(),
          new Measurements(),
          new Measurements(),
          new Measurements());
    }
  }

  private TransferBench(LocalPostgres postgres, List<LoadGenerator> systems) {
    this.postgres = postgres;
    for (Load load : Load.values()) {
      systems.forEach(system -> cells.add(new Cell(load, system)));
    }
  }

  /** Prints the figures, and returns Docket's ratios. */
  static Map<String, Double> run(LocalPostgres postgres) throws Exception {
    try (var docket = new LoadGenerator("Docket", DocketLedger.seeded(postgres.newDatabase()));
        var peer = new LoadGenerator("peer", new PlainAxonLedger(postgres.newDatabase()));
        var floor = new LoadGenerator("floor", new RawJdbcLedger(postgres.newDatabase()))) {
      var bench = new TransferBench(postgres, List.of(docket, peer, floor));
      warmUp(List.of(peer, docket), floor);
      postgres.checkpoint();
      for (int round = 1; round <= ROUNDS; round++) {
        Bench.note("round " + round + " of " + ROUNDS);
        bench.round(round);
      }
      bench.print(docket);
      Map<String, Double> ratios = new LinkedHashMap<>();
      for (Load load : Load.values()) {
        ratios.put(load.name().toLowerCase(Locale.ROOT), bench.ratio(load, docket, peer));
      }
      ratios.put("floor", bench.ratio(Load.SPREAD, docket, floor));
      return ratios;
    }
  }

  /** In turns, since they share Axon's code, which the compiler must have seen used both ways. */
  private static void warmUp(List<LoadGenerator> onAxon, LoadGenerator floor) throws Exception {
    for (int turn = 1; turn <= WARM_UP_TURNS; turn++) {
      Bench.note("warming up, turn " + turn + " of " + WARM_UP_TURNS);
      for (LoadGenerator loadGenerator : onAxon) {
        loadGenerator.run(Load.HOT, Duration.ofSeconds(1));
        loadGenerator.run(Load.SPREAD, Duration.ofSeconds(8));
        loadGenerator.run(Load.SINGLE, Duration.ofSeconds(4));
      }
      for (Load load : Load.values()) {
        floor.run(load, Duration.ofMillis(500));
      }
    }
  }

  private void round(int number) throws Exception {
    for (Load load : Load.values()) {
      List<Cell> order = new ArrayList<>(cells.stream().filter(cell -> cell.load == load).toList());
      Collections.rotate(order, number);
      for (Cell cell : order) {
        CpuTime java = ownTime();
        CpuTime database = postgres.cpuTime();
        Duration commits = cell.system.spentCommitting();
        LoadGenerator.Round round = cell.system.run(load, ROUND);
        int transfers = round.latenciesNanos().length;
        cell.rate.add(round);
        cell.commits.add(cell.system.spentCommitting().minus(commits).toNanos() / 1e3 / transfers);
        cell.java.add(ownTime().microsSince(java) / transfers);
        cell.database.add(postgres.cpuTime().microsSince(database) / transfers);
      }
    }
  }

  private void print(LoadGenerator docket) {
    Measurements.table(
        "Load",
        "System",
        "Transfers a second",
        "p50 ms",
        "p99 ms",
        "Java µs",
        "PostgreSQL µs",
        "Commit µs",
        "Docket's ratio");
    for (Cell cell : cells) {
      Measurements.row(
          cell.load.label,
          cell.system.name,
          cell.rate.spread("%,.0f"),
          Measurements.text("%.1f", cell.rate.percentileMs(50)),
          Measurements.text("%.1f", cell.rate.percentileMs(99)),
          Measurements.text("%,.0f", cell.java.median()),
          Measurements.text("%,.0f", cell.database.median()),
          cell.system == docket ? Measurements.text("%,.0f", cell.commits.median()) : "",
          cell.system == docket
              ? ""
              : Measurements.text("%.2f×", ratio(cell.load, docket, cell.system)));
    }
  }

  private double ratio(Load load, LoadGenerator docket, LoadGenerator other) {
    return Math.round(100 * median(load, docket) / median(load, other)) / 100.0;
  }

  private double median(Load load, LoadGenerator system) {
    return cells.stream()
        .filter(cell -> cell.load == load && cell.system == system)
        .findFirst()
        .orElseThrow()
        .rate
        .median();
  }

  private static CpuTime ownTime() {
    return CpuTime.of(Stream.of(ProcessHandle.current()));
  }
}

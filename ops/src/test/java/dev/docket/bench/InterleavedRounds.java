package dev.docket.bench;

import dev.docket.bench.LoadGenerator.Load;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measures several systems and loads in turn, and gives the ratios of their median rates. */
final class InterleavedRounds {
  private static final int ROUNDS = Integer.getInteger("rounds", 7);

  /** A shared machine's speed drifts within seconds, but some work is done only once a second. */
  private static final Duration ROUND = Duration.ofSeconds(2);

  private final LocalPostgres postgres;
  private final Map<Load, Map<LoadGenerator, Cell>> cells = new EnumMap<>(Load.class);

  /** One system under one load. Times are in microseconds for each transfer. */
  private static final class Cell {
    final Measurements rate = new Measurements();
    final Measurements java = new Measurements();
    final Measurements database = new Measurements();
    final Measurements commits = new Measurements();
  }

  InterleavedRounds(LocalPostgres postgres) {
    this.postgres = postgres;
  }

  void add(Load load, LoadGenerator... systems) {
    for (LoadGenerator system : systems) {
      cells.computeIfAbsent(load, first -> new LinkedHashMap<>()).put(system, new Cell());
    }
  }

  /** Runs the rounds, checks the balances, and prints their figures. */
  void run() throws Exception {
    for (int round = 1; round <= ROUNDS; round++) {
      Bench.note("round " + round + " of " + ROUNDS);
      for (Load load : cells.keySet()) {
        List<LoadGenerator> order = new ArrayList<>(cells.get(load).keySet());
        Collections.rotate(order, round);
        for (LoadGenerator system : order) {
          measure(load, system);
        }
      }
    }
    for (Map<LoadGenerator, Cell> own : cells.values()) {
      for (LoadGenerator system : own.keySet()) {
        system.checkBalances();
      }
    }
    print();
  }

  double ratio(Load load, LoadGenerator system, LoadGenerator other) {
    Map<LoadGenerator, Cell> own = cells.get(load);
    return Math.round(100 * own.get(system).rate.median() / own.get(other).rate.median()) / 100.0;
  }

  private void measure(Load load, LoadGenerator system) throws Exception {
    CpuTime java = ownTime();
    CpuTime database = postgres.cpuTime();
    Duration commits = system.spentCommitting();
    LoadGenerator.Round round = system.runUnchecked(load, ROUND);
    int transfers = round.latenciesNanos().length;
    Cell cell = cells.get(load).get(system);
    cell.rate.add(round);
    cell.commits.add(system.spentCommitting().minus(commits).toNanos() / 1e3 / transfers);
    cell.java.add(ownTime().microsSince(java) / transfers);
    cell.database.add(postgres.cpuTime().microsSince(database) / transfers);
  }

  private void print() {
    Measurements.table(
        "Load",
        "System",
        "Transfers a second",
        "p50 ms",
        "p99 ms",
        "Java µs",
        "PostgreSQL µs",
        "Commit µs");
    cells.forEach((load, own) -> own.forEach((system, cell) -> print(load, system, cell)));
  }

  private static void print(Load load, LoadGenerator system, Cell cell) {
    Measurements.row(
        load.label,
        system.name,
        cell.rate.spread("%,.0f"),
        Measurements.text("%.1f", cell.rate.percentileMs(50)),
        Measurements.text("%.1f", cell.rate.percentileMs(99)),
        Measurements.text("%,.0f", cell.java.median()),
        Measurements.text("%,.0f", cell.database.median()),
        cell.commits.median() == 0 ? "" : Measurements.text("%,.0f", cell.commits.median()));
  }

  private static CpuTime ownTime() {
    return CpuTime.of(Stream.of(ProcessHandle.current()));
  }
}

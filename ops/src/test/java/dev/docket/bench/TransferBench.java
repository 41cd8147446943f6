package dev.docket.bench;

import dev.docket.bench.Runner.Load;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The ledger's transfer on Docket, the peer and the floor, in interleaved rounds on one PostgreSQL.
 */
final class TransferBench {
  private static final Duration ROUND = Duration.ofSeconds(2);
  private static final int WARM_UP_TURNS = 4;

  private TransferBench() {}

  /** Prints the figures, and returns Docket's ratios. */
  static Map<String, Double> run(LocalPostgres postgres) throws Exception {
    try (var docket = new Runner("Docket", DocketLedger.seeded(postgres.newDatabase()));
        var peer = new Runner("peer", new PeerLedger(postgres.newDatabase()));
        var floor = new Runner("floor", new FloorLedger(postgres.newDatabase()))) {
      Map<Load, Map<Runner, Figures>> figures = new TreeMap<>();
      for (Load load : Load.values()) {
        figures.put(load, new LinkedHashMap<>());
        List.of(docket, peer, floor)
            .forEach(runner -> figures.get(load).put(runner, new Figures()));
      }
      // In turns, since they share Axon's code, which the compiler must have seen used both ways.
      for (int turn = 1; turn <= WARM_UP_TURNS; turn++) {
        Bench.note("warming up, turn " + turn + " of " + WARM_UP_TURNS);
        for (Runner runner : List.of(peer, docket)) {
          runner.run(Load.HOT, Duration.ofSeconds(1));
          runner.run(Load.SPREAD, Duration.ofSeconds(8));
          runner.run(Load.SINGLE, Duration.ofSeconds(4));
        }
        floor.run(Load.SPREAD, Duration.ofSeconds(1));
      }
      for (int round = 1; round <= Figures.ROUNDS; round++) {
        Bench.note("round " + round + " of " + Figures.ROUNDS);
        postgres.checkpoint();
        for (Load load : Load.values()) {
          List<Runner> order = new ArrayList<>(figures.get(load).keySet());
          Collections.rotate(order, round);
          for (Runner runner : order) {
            figures.get(load).get(runner).add(runner.run(load, ROUND));
          }
        }
      }
      Figures.table("Load", "System", "Transfers a second", "p50 ms", "p99 ms", "Docket's ratio");
      figures.forEach(
          (load, systems) ->
              systems.forEach(
                  (runner, own) ->
                      Figures.row(
                          load.label,
                          runner.name,
                          own.spread("%,.0f"),
                          Figures.text("%.1f", own.percentileMs(50)),
                          Figures.text("%.1f", own.percentileMs(99)),
                          runner == docket
                              ? ""
                              : Figures.text("%.2f×", ratio(systems, docket, runner)))));
      Map<String, Double> ratios = new LinkedHashMap<>();
      figures.forEach(
          (load, systems) ->
              ratios.put(load.name().toLowerCase(Locale.ROOT), ratio(systems, docket, peer)));
      ratios.put("floor", ratio(figures.get(Load.SPREAD), docket, floor));
      return ratios;
    }
  }

  private static double ratio(Map<Runner, Figures> systems, Runner docket, Runner other) {
    return Math.round(100 * systems.get(docket).median() / systems.get(other).median()) / 100.0;
  }
}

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
  private static final Duration ROUND = Duration.ofSeconds(3);

  private TransferBench() {}

  /** Prints the figures, and returns Docket's ratios. */
  static Map<String, Double> run(LocalPostgres postgres) throws Exception {
    try (var docket = new Runner("Docket", DocketLedger.seeded(postgres.newDatabase()));
        var peer = new Runner("peer", new PeerLedger(postgres.newDatabase()));
        var floor = new Runner("floor", new FloorLedger(postgres.newDatabase()))) {
      Map<Load, Map<Runner, Figures>> figures = new TreeMap<>();
      for (Load load : Load.values()) {
        figures.put(load, new LinkedHashMap<>());
        (load == Load.SPREAD ? List.of(docket, peer, floor) : List.of(docket, peer))
            .forEach(runner -> figures.get(load).put(runner, new Figures()));
      }
      for (Runner runner : List.of(peer, docket)) {
        Bench.note("warming up " + runner.name);
        runner.run(Load.SINGLE, ROUND);
        runner.run(Load.HOT, ROUND);
        runner.run(Load.SPREAD, Duration.ofSeconds(20));
      }
      floor.run(Load.SPREAD, ROUND);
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

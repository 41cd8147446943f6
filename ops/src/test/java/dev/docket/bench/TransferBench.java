package dev.docket.bench;

import dev.docket.bench.LoadGenerator.Load;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** The ledger's transfer on Docket, against the peer, the floor and Docket's other set-ups. */
final class TransferBench {
  private static final int WARM_UP_TURNS = Integer.getInteger("turns", 4);
  private static final int COLD_ACCOUNTS = Integer.getInteger("accounts", 1_000_000);
  private static final List<Load> CACHED = List.of(Load.SPREAD, Load.HOT, Load.SINGLE);

  private TransferBench() {}

  /** Prints the figures, and returns Docket's ratios. */
  static Map<String, Double> run(LocalPostgres postgres) throws Exception {
    String only = System.getProperty("only", "");
    Map<String, Double> ratios = new LinkedHashMap<>();
    try (var docket = new LoadGenerator("Docket", DocketLedger.seeded(postgres.newDatabase()))) {
      if (only.isEmpty() || only.equals("peer")) {
        ratios.putAll(againstPeer(postgres, docket));
      }
      if (only.isEmpty() || only.equals("setups")) {
        ratios.putAll(otherSetUps(postgres, docket));
      }
    }
    if (only.isEmpty() || only.equals("cold")) {
      ratios.put("cold", cold(postgres));
    }
    Measurements.table("Ratio", "Figure");
    ratios.forEach((name, ratio) -> Measurements.row(name, Measurements.text("%.2f×", ratio)));
    return ratios;
  }

  private static Map<String, Double> againstPeer(LocalPostgres postgres, LoadGenerator docket)
      throws Exception {
    try (var peer = new LoadGenerator("peer", new PlainAxonLedger(postgres.newDatabase()));
        var floor = new LoadGenerator("floor", new RawJdbcLedger(postgres.newDatabase()))) {
      // In turns, since they share Axon's code, which the compiler must have seen used both ways.
      warmUp(
          () -> {
            for (LoadGenerator onAxon : List.of(peer, docket)) {
              onAxon.run(Load.HOT, Duration.ofSeconds(1));
              onAxon.run(Load.SPREAD, Duration.ofSeconds(8));
              onAxon.run(Load.SINGLE, Duration.ofSeconds(4));
            }
            for (Load load : CACHED) {
              floor.run(load, Duration.ofMillis(500));
            }
          });
      postgres.checkpoint();
      var rounds = new InterleavedRounds(postgres);
      CACHED.forEach(load -> rounds.add(load, docket, peer, floor));
      rounds.run();
      Map<String, Double> ratios = new LinkedHashMap<>();
      for (Load load : CACHED) {
        ratios.put(load.name().toLowerCase(Locale.ROOT), rounds.ratio(load, docket, peer));
      }
      ratios.put("floor", rounds.ratio(Load.SPREAD, docket, floor));
      return ratios;
    }
  }

  private static Map<String, Double> otherSetUps(LocalPostgres postgres, LoadGenerator docket)
      throws Exception {
    Path folder = Files.createTempDirectory("docket-bench");
    try (var http = new LoadGenerator("over HTTP", new HttpLedger(postgres.newDatabase(), folder));
        var h2 = new LoadGenerator("on H2", onH2(folder.resolve("h2")))) {
      warmUp(
          () -> {
            http.run(Load.SPREAD, Duration.ofSeconds(7));
            h2.run(Load.SPREAD, Duration.ofSeconds(5));
            docket.run(Load.SPREAD, Duration.ofSeconds(2));
          });
      postgres.checkpoint();
      var rounds = new InterleavedRounds(postgres);
      rounds.add(Load.SPREAD, docket, http, h2);
      rounds.run();
      Map<String, Double> ratios = new LinkedHashMap<>();
      ratios.put("http", rounds.ratio(Load.SPREAD, http, docket));
      ratios.put("h2", rounds.ratio(Load.SPREAD, h2, docket));
      return ratios;
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
  }

  private static DocketLedger onH2(Path folder) {
    var ledger = new DocketLedger("docket.data", folder.toString());
    DocketLedger.seed(ledger.docket());
    return ledger;
  }

  private static double cold(LocalPostgres postgres) throws Exception {
    Bench.note("opening " + COLD_ACCOUNTS + " accounts");
    String own = postgres.newDatabase();
    String peers = postgres.newDatabase();
    try (var docket = new LoadGenerator("Docket", new LargeDocketLedger(own, COLD_ACCOUNTS));
        var peer = new LoadGenerator("peer", new PlainAxonLedger(peers).grownTo(COLD_ACCOUNTS))) {
      postgres.vacuum(own);
      postgres.vacuum(peers);
      postgres.checkpoint();
      warmUp(
          () -> {
            peer.runUnchecked(Load.COLD, Duration.ofSeconds(5));
            docket.runUnchecked(Load.COLD, Duration.ofSeconds(5));
          });
      var rounds = new InterleavedRounds(postgres);
      rounds.add(Load.COLD, docket, peer);
      rounds.run();
      return rounds.ratio(Load.COLD, docket, peer);
    }
  }

  private static void warmUp(Measurements.Work turn) throws Exception {
    for (int number = 1; number <= WARM_UP_TURNS; number++) {
      Bench.note("warming up, turn " + number + " of " + WARM_UP_TURNS);
      turn.run();
    }
  }
}

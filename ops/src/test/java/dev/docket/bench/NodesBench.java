package dev.docket.bench;

import dev.docket.bench.LoadGenerator.Load;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** Compares clients spread over two nodes with the same clients on one node. */
final class NodesBench {
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final Duration WARM_UP = Duration.ofSeconds(Integer.getInteger("warm", 75));
  private static final int ROUNDS = 11;
  private static final String ONLY = System.getProperty("only", "bus,direct,http");

  private NodesBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path folder = Files.createTempDirectory("docket-bench");
    try {
      Measurements.table(
          Load.SPREAD.label, "Transfers a second", "p50 ms", "p99 ms", "Of one node, by round");
      if (ONLY.contains("bus")) {
        compare(
            new LoadGenerator("One node, on the bus", DocketLedger.seeded(postgres.newDatabase())),
            new LoadGenerator("Two in one process", embedded(postgres, "127.0.0.1:0")));
      }
      if (ONLY.contains("direct")) {
        compare(
            new LoadGenerator("One node, on the bus", DocketLedger.seeded(postgres.newDatabase())),
            new LoadGenerator("Two without `docket.node.listen`", embedded(postgres, "")));
      }
      if (ONLY.contains("http")) {
        compare(
            new LoadGenerator("One server, over HTTP", servers(postgres, folder, 1)),
            new LoadGenerator("Two server processes", servers(postgres, folder, 2)));
      }
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
  }

  /** The rounds are interleaved, and each is compared with the first set-up's beside it. */
  private static void compare(LoadGenerator... setUps) throws Exception {
    List<Measurements> rates = new ArrayList<>();
    List<Measurements> ratios = new ArrayList<>();
    for (LoadGenerator setUp : setUps) {
      Bench.note("warming up: " + setUp.name);
      setUp.run(Load.SPREAD, WARM_UP);
      rates.add(new Measurements());
      ratios.add(new Measurements());
    }
    for (int round = 0; round < ROUNDS; round++) {
      double alone = 0;
      for (int i = 0; i < setUps.length; i++) {
        LoadGenerator.Round result = setUps[i].run(Load.SPREAD, ROUND);
        alone = i == 0 ? result.perSecond() : alone;
        rates.get(i).add(result);
        ratios.get(i).add(result.perSecond() / alone);
      }
    }
    for (int i = 0; i < setUps.length; i++) {
      Measurements.row(
          setUps[i].name,
          rates.get(i).spread("%,.0f"),
          Measurements.text("%.1f", rates.get(i).percentileMs(50)),
          Measurements.text("%.1f", rates.get(i).percentileMs(99)),
          i == 0 ? "" : ratios.get(i).spread("%.2f"));
      setUps[i].close();
    }
  }

  private static BenchmarkLedger embedded(LocalPostgres postgres, String listen) {
    Map<String, Object> settings =
        Map.of("docket.db", postgres.newDatabase(), "docket.node.listen", listen);
    var first = new DocketLedger(settings);
    DocketLedger.seed(first.docket());
    var second = new DocketLedger(settings);
    return new SpreadLedger(
        List.of(first::transfer, second::transfer), second, List.of(first::close));
  }

  private static BenchmarkLedger servers(LocalPostgres postgres, Path folder, int count)
      throws Exception {
    String url = postgres.newDatabase();
    DocketLedger reader = DocketLedger.seeded(url);
    List<SpreadLedger.Node> nodes = new ArrayList<>();
    List<Runnable> closers = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      var server = new ServeProcess(url, folder);
      nodes.add(server::transfer);
      closers.add(server::close);
    }
    return new SpreadLedger(nodes, reader, closers);
  }
}

package dev.docket.bench;

import dev.docket.admission.ApplyGraph;
import dev.docket.bench.LoadGenerator.Load;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.TestGraphs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Measures the other transports and setups: HTTP, H2, admission and the command line. */
final class SurfaceBench {
  private static final Duration ROUND = Duration.ofSeconds(2);

  private SurfaceBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path folder = Files.createTempDirectory("docket-bench");
    try {
      transfers(postgres, folder);
      Measurements.table("Measure", "Figure");
      admission(postgres);
      Path program =
          Files.writeString(folder.resolve("ledger.yaml"), SamplePrograms.text("ledger.yaml"));
      command("--help");
      command("check", program.toString());
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
  }

  private static void transfers(LocalPostgres postgres, Path folder) throws Exception {
    var h2 = new DocketLedger("docket.data", folder.resolve("h2").toString());
    DocketLedger.seed(h2.docket());
    Map<LoadGenerator, Measurements> measurements = new LinkedHashMap<>();
    Stream.of(
            new LoadGenerator(
                "One node, on the Axon bus", DocketLedger.seeded(postgres.newDatabase())),
            new LoadGenerator(
                "One node, over HTTP", new HttpLedger(postgres.newDatabase(), folder)),
            new LoadGenerator("H2, on the Axon bus", h2))
        .forEach(loadGenerator -> measurements.put(loadGenerator, new Measurements()));
    for (LoadGenerator loadGenerator : measurements.keySet()) {
      Bench.note("warming up: " + loadGenerator.name);
      loadGenerator.run(Load.SPREAD, Duration.ofSeconds(25));
    }
    for (int round = 0; round < Measurements.ROUNDS; round++) {
      for (LoadGenerator loadGenerator : measurements.keySet()) {
        measurements.get(loadGenerator).add(loadGenerator.run(Load.SPREAD, ROUND));
      }
    }
    Measurements.table(Load.SPREAD.label, "Transfers a second", "p50 ms", "p99 ms");
    measurements.forEach(
        (loadGenerator, own) -> {
          Measurements.row(
              loadGenerator.name,
              own.spread("%,.0f"),
              Measurements.text("%.1f", own.percentileMs(50)),
              Measurements.text("%.1f", own.percentileMs(99)));
          loadGenerator.close();
        });
  }

  /**
   * One client applies two small graphs in turn, so that each call verifies a graph and starts a
   * run.
   */
  private static void admission(LocalPostgres postgres) throws Exception {
    List<GraphSpec> graphs =
        Stream.of("a", "b")
            .map(
                name ->
                    TestGraphs.graph(
                        "null",
                        TestGraphs.seq("main", TestGraphs.step("work"), TestGraphs.succeed(name))))
            .toList();
    var operator = Actor.of("otto", "bench", Roles.OPERATOR);
    var measurements = new Measurements();
    try (var docket =
        DocketRuntime.start(
            DocketSettings.of(Location.url(postgres.newDatabase()))
                .with(TestGraphs.workersOf(graphs.get(0))))) {
      for (int round = -2; round < Measurements.ROUNDS; round++) {
        double seconds =
            Measurements.seconds(
                () ->
                    IntStream.range(0, 400)
                        .forEach(
                            n ->
                                docket.call(
                                    new ApplyGraph(
                                        operator,
                                        "c",
                                        graphs.get(n % 2),
                                        Json.NODES.nullNode(),
                                        false,
                                        null,
                                        UUID.randomUUID().toString()))));
        if (round >= 0) {
          measurements.add(400 / seconds);
        }
      }
    }
    Measurements.row(
        "Admission's `apply`, one client, a graph of 3 nodes",
        measurements.spread("%,.0f") + " a second");
  }

  private static void command(String... arguments) throws Exception {
    List<String> line =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("docket.root"), "ops", "docket").toString()));
    line.addAll(List.of(arguments));
    var measurements = new Measurements();
    for (int round = 0; round < Measurements.ROUNDS; round++) {
      measurements.add(
          Measurements.seconds(
              () ->
                  PlainAxonAccount.require(
                      new ProcessBuilder(line)
                              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                              .start()
                              .waitFor()
                          == 0,
                      line.toString())));
    }
    Measurements.row("`docket " + arguments[0] + "`", measurements.spread("%.2f") + " s");
  }
}

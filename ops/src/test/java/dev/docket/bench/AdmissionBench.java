package dev.docket.bench;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.admission.ApplyGraph;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.TestGraphs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * One client's {@code apply} against its transfer, in turn. It applies two graphs of three nodes
 * alternately, so each call verifies a graph and starts a run.
 */
final class AdmissionBench {
  private static final int CALLS = Integer.getInteger("calls", 3_000);

  private AdmissionBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path folder = Files.createTempDirectory("docket-bench-");
    try {
      Measurements.table("Store", "A transfer", "An apply", "Ratio");
      compare("PostgreSQL", Location.url(postgres.newDatabase()));
      compare("H2", Location.folder(folder));
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
  }

  private static void compare(String store, Location location) throws Exception {
    List<GraphSpec> graphs = Stream.of("a", "b").map(AdmissionBench::endingIn).toList();
    var operator = Actor.of("otto", "bench", Roles.OPERATOR);
    var applied = new AtomicInteger();
    var random = new Random(1);
    try (var docket =
        DocketAssembly.start(
            DocketSettings.of(location).with(TestGraphs.workersOf(graphs.get(0))))) {
      DocketLedger.seed(docket);
      Measurements.compare(
          store,
          CALLS,
          () -> {
            int from = random.nextInt(BenchmarkLedger.ACCOUNTS);
            String to = BenchmarkLedger.account((from + 1) % BenchmarkLedger.ACCOUNTS);
            var transfer =
                ActionCommand.of(
                    "bank.account.funds.transfer",
                    BenchmarkLedger.account(from),
                    Map.of("to", to, "amount", "1.00"));
            ActionRequest request = ActionRequest.of(transfer).withKey(key());
            DocketLedger.committed(docket.call(new ExecuteActions(DocketLedger.TELLER, request)));
          },
          () -> {
            GraphSpec graph = graphs.get(applied.getAndIncrement() % 2);
            docket.call(
                new ApplyGraph(operator, "c", graph, Json.NODES.nullNode(), false, null, key()));
          });
    }
  }

  private static GraphSpec endingIn(String name) {
    return TestGraphs.graph(
        "null", TestGraphs.seq("main", TestGraphs.step("work"), TestGraphs.succeed(name)));
  }

  private static String key() {
    return UUID.randomUUID().toString();
  }
}

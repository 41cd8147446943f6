package dev.docket.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.audit.RecordFilter;
import dev.docket.audit.SearchRecords;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.cli.Main;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * Runs each tool that reads the whole log over a million events, in a process with a 256 MB heap.
 */
final class HeapBench {
  private static final int TRANSFERS = 200_000;

  private HeapBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    String url = postgres.newDatabase();
    Bench.note("writing a million events");
    try (var loadGenerator = new LoadGenerator("Docket", DocketLedger.seeded(url))) {
      loadGenerator.run(LoadGenerator.Load.SPREAD, () -> loadGenerator.transfers() < TRANSFERS);
    }
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      String export = work.resolve("log.ndjson").toString();
      String proposal =
          Files.writeString(
                  work.resolve("proposal.yaml"),
                  SamplePrograms.text("ledger.yaml").replace("value: 10000", "value: 50"))
              .toString();
      List<String> onPostgres = List.of("--data", work.resolve("keys").toString(), "--db", url);
      Measurements.table("A million events with a 256 MB heap", "Seconds");
      command("PostgreSQL", onPostgres, "export", export);
      command("the export", List.of(), "verify", export);
      command("PostgreSQL", List.of("--db", postgres.newDatabase()), "import", export);
      command("PostgreSQL", onPostgres, "replay");
      command("PostgreSQL, what-if", onPostgres, "replay", "--against", proposal);
      command("PostgreSQL", onPostgres, "rebuild", "instances", "receipts");
      time(
          "A first search and a first `asOf`, PostgreSQL", List.of(HeapBench.class.getName(), url));
      command("PostgreSQL", onPostgres, "verify");

    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  /** Asks the two questions that have no command of their own without a server. */
  public static void main(String[] url) {
    try (var docket = DocketAssembly.start(DocketSettings.of(Location.url(url[0])))) {
      long middle = docket.engine().store().tail().position() / 2;
      QueryRecord then =
          docket.call(
              new RunQuery(
                  DocketLedger.AUDITOR,
                  QueryRequest.read(
                      Json.parse(
                          """
                          {"entity": "crm.customer", "projection": "list", "asOf": {"position": %d},
                           "group": {"by": ["accountCount"], "aggregates": [{"fn": "sum", "field": "holdings", "as": "all"}]}}\
                          """
                              .formatted(middle)))));
      PlainAxonAccount.require(
          then.rows()
              .get(0)
              .get("all")
              .toString()
              .equals(BenchmarkLedger.ACCOUNTS * BenchmarkLedger.OPENING_CENTS / 100 + ".00"),
          "The past does not add up");
      PlainAxonAccount.require(
          !docket
              .call(new SearchRecords(DocketLedger.AUDITOR, RecordFilter.ANY, null, 50))
              .records()
              .isEmpty(),
          "No record was found");
    }
  }

  private static void command(String on, List<String> store, String... words) throws Exception {
    time(
        "`" + words[0] + "`, " + on,
        Stream.of(List.of(Main.class.getName()), List.of(words), store)
            .flatMap(List::stream)
            .toList());
  }

  private static void time(String label, List<String> arguments) throws Exception {
    List<String> line =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path")));
    line.addAll(arguments);
    var output = new AtomicReference<String>();
    double seconds =
        Measurements.seconds(
            () -> {
              Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
              output.set(new String(process.getInputStream().readAllBytes(), UTF_8));
              PlainAxonAccount.require(process.waitFor() == 0, label + " failed:\n" + output.get());
            });
    Measurements.row(label, Measurements.text("%.0f", seconds));
  }
}

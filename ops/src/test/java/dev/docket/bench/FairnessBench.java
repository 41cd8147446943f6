package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExecuteActions;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.springframework.util.FileSystemUtils;

/** How long one tenant's writes take while another's clients spend their step budgets. */
final class FairnessBench {
  private static final Duration ROUND = Duration.ofSeconds(8);
  private static final Actor QUIET = Actor.of("quinn", "quiet", "writer");
  private static final ExecuteActions CHEAP =
      NotesProgram.act(QUIET, "create", null, Map.of("title", "x"));
  private static final ExecuteActions COSTLY =
      NotesProgram.act(
          NotesProgram.WRITER,
          "checking.compare",
          "n",
          Map.of("numbers", IntStream.range(0, 3_000).boxed().toList()));

  private FairnessBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      run("H2", Location.folder(work.resolve("data")), work);
      run("PostgreSQL", Location.url(postgres.newDatabase()), work);
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static void run(String name, Location location, Path work) throws Exception {
    try (var docket = DocketRuntime.start(DocketSettings.of(location))) {
      docket.deployFile(ProgramSource.read(NotesProgram.program(work, false)));
      docket.call(NotesProgram.act(NotesProgram.WRITER, "create", "n", Map.of("title", "x")));
      var unused = time(() -> costly(docket));
      Measurements.table(name + ", ms", "Median", "99th percentile", "Longest");
      row("A costly decision alone", time(() -> costly(docket)));
      for (int clients : List.of(0, 16, 64)) {
        row(
            "Another tenant's write, beside " + clients + " costly clients",
            beside(docket, clients));
      }
    }
  }

  private static List<Double> beside(DocketRuntime docket, int clients) throws Exception {
    var running = new AtomicBoolean(true);
    ExecutorService threads = Executors.newCachedThreadPool();
    Runnable client =
        () -> {
          while (running.get()) {
            costly(docket);
          }
        };
    var costly =
        IntStream.range(0, clients)
            .mapToObj(n -> CompletableFuture.runAsync(client, threads))
            .toArray(CompletableFuture<?>[]::new);
    try {
      return time(() -> require(docket.call(CHEAP).error() == null, "A write was refused"));
    } finally {
      running.set(false);
      CompletableFuture.allOf(costly).join();
      threads.shutdown();
    }
  }

  private static void costly(DocketRuntime docket) {
    ActionRecord record = docket.call(COSTLY);
    require(
        record.error() != null && record.error().is(ErrorCode.BUDGET_EXCEEDED),
        "A decision did not spend its budget");
  }

  /** Calls come at random moments, so that they meet a decision at any point of it. */
  private static List<Double> time(Measurements.Work call) throws Exception {
    var pauses = new Random(1);
    List<Double> ms = new ArrayList<>();
    for (long end = System.nanoTime() + ROUND.toNanos(); System.nanoTime() < end; ) {
      Thread.sleep(pauses.nextInt(50));
      ms.add(1e3 * Measurements.seconds(call));
    }
    return ms.stream().sorted().toList();
  }

  private static void row(String label, List<Double> sorted) {
    int last = sorted.size() - 1;
    Measurements.row(
        label,
        Measurements.text("%.0f", sorted.get(last / 2)),
        Measurements.text("%.0f", sorted.get(last * 99 / 100)),
        Measurements.text("%.0f", sorted.get(last)));
  }
}

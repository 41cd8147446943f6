package dev.docket.bench;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** How large H2's data folder grows under load, and how large it is after a clean stop. */
final class H2Bench {
  private static final int REQUESTS = Integer.getInteger("transfers", 200_000);

  private H2Bench() {}

  static void run() throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    Path folder = work.resolve("data");
    var peak = new AtomicLong();
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try {
      sampler.scheduleAtFixedRate(
          () -> peak.accumulateAndGet(bytesIn(folder), Math::max), 0, 100, TimeUnit.MILLISECONDS);
      var ledger = new DocketLedger("docket.data", folder.toString());
      DocketLedger.seed(ledger.docket());
      var loadGenerator = new LoadGenerator("Docket on H2", ledger);
      var left = new AtomicInteger(REQUESTS);
      var round = new Measurements();
      round.add(loadGenerator.run(LoadGenerator.Load.SPREAD, () -> left.getAndDecrement() > 0));
      long running = peak.get(); // A stop needs room for a copy.
      double firstStop = Measurements.seconds(loadGenerator::close);
      long stopped = bytesIn(folder);
      double nextStop =
          Measurements.seconds(new DocketLedger("docket.data", folder.toString())::close);
      Measurements.table(
          Measurements.text(
              "H2 after %,d transfers from 32 clients, one run", loadGenerator.transfers()),
          "");
      Measurements.row("Requests a second", Measurements.text("%,.0f", round.median()));
      Measurements.row(
          "p50, p99 and longest, ms",
          Measurements.text(
              "%.1f, %.1f, %.0f",
              round.percentileMs(50), round.percentileMs(99), round.percentileMs(100)));
      Measurements.row("The data folder after a clean stop", megabytes(stopped));
      Measurements.row(
          "The data folder at its peak",
          megabytes(running) + Measurements.text(", %.1f times that", (double) running / stopped));
      Measurements.row("That stop", Measurements.text("%.1f s", firstStop));
      Measurements.row(
          "The next stop, with nothing to gain", Measurements.text("%.1f s", nextStop));
    } finally {
      sampler.shutdownNow();
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static long bytesIn(Path folder) {
    return Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
        .mapToLong(File::length)
        .sum();
  }

  private static String megabytes(long bytes) {
    return Measurements.text("%,d MB", bytes / 1_000_000);
  }
}

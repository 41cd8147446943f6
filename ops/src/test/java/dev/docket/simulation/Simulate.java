package dev.docket.simulation;

import dev.docket.bench.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.Callable;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The long run of the simulation. */
@CommandLine.Command(
    name = "docket simulate",
    description =
        "Runs seeded workloads with faults, on H2 and on three nodes on PostgreSQL, and checks their histories.")
public final class Simulate implements Callable<Integer> {
  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The first round's. The next has the next number. Default: random.")
  private long seed = new Random().nextInt(1_000_000);

  @Option(names = "--rounds", paramLabel = "N", description = "Default: 20.")
  private int rounds = 20;

  @Option(names = "--steps", paramLabel = "N", description = "In each round. Default: 1000.")
  private int steps = 1_000;

  @Option(names = "--verbose", description = "Shows the nodes' logs.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Simulate()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if (rounds < 1 || steps < 1) {
      System.err.println("--rounds and --steps must be at least 1.");
      return CommandLine.ExitCode.USAGE;
    }
    if (!verbose) {
      QuietLogs.begin();
    }
    var coverage = new CoverageCounts();
    Path folder = Files.createTempDirectory("docket-simulation-");
    try (var postgres = new LocalPostgres()) {
      for (long next = seed; next < seed + rounds; next++) {
        new SimulationRound(
                next, SimulationRound.Database.h2(folder.resolve("seed" + next)), coverage)
            .run(steps);
        new SimulationRound(
                next, SimulationRound.Database.postgres(postgres.newDatabase()), coverage)
            .run(steps);
        System.err.println("Seed " + next + " kept the promise.");
      }
    } catch (AssertionError failure) {
      System.out.println(failure.getMessage());
      if (verbose) {
        failure.printStackTrace();
      }
      return CommandLine.ExitCode.SOFTWARE;
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
    coverage.counts().forEach((what, count) -> System.out.printf("%8d  %s%n", count, what));
    return CommandLine.ExitCode.OK;
  }
}

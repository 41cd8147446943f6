package dev.docket.simulation;

import dev.docket.simulation.agent.Stub;
import dev.docket.simulation.checker.HistoryViolation;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The simulation's command line. */
@CommandLine.Command(
    name = "docket simulate",
    description =
        "Runs seeded histories with faults, in memory and in virtual time, and checks them.")
public final class Simulate implements Callable<Integer> {
  private static final int HISTORIES_IN_A_WORLD = 25;

  /** How many worlds a planted fault may last. */
  private static final int WORLDS_TO_CATCH = 12;

  @Spec private CommandSpec spec;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The first world's. The next has the next number. Default: random.")
  private long seed = new Random().nextInt(1_000_000);

  @Option(
      names = "--histories",
      paramLabel = "N",
      description = "In all, " + HISTORIES_IN_A_WORLD + " to a world. Default: 1000.")
  private int histories = 1_000;

  @Option(
      names = "--with",
      split = ",",
      paramLabel = "FEATURE",
      description = "Gives every history these: ${COMPLETION-CANDIDATES}.")
  private Set<Feature> always = EnumSet.noneOf(Feature.class);

  @Option(
      names = "--plant",
      description =
          "First plants faults in Docket, one at a time, and fails unless each is caught.")
  private boolean plant;

  @Option(
      names = "--real",
      description =
          "Uses real threads and time: odd seeds on PostgreSQL, and even ones on H2's file.")
  private boolean real;

  @Option(names = "--verbose", description = "Shows the nodes' logs.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Simulate())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (histories < 0 || (real && plant)) {
      throw new CommandLine.ParameterException(
          spec.commandLine(),
          histories < 0 ? "--histories cannot be negative." : "--plant does not go with --real.");
    }
    if (!real && !SimulationJvm.isThisOne()) {
      return SimulationJvm.run(
          spec.commandLine().getParseResult().originalArgs(), System.out::println);
    }
    if (!verbose) {
      QuietLogs.begin();
    }
    try (Worlds worlds = real ? new RealWorlds() : new SimulatedWorlds()) {
      boolean passed = true;
      for (PlantedFault fault : plant ? PlantedFault.values() : new PlantedFault[0]) {
        passed &= isCaught(fault, worlds);
      }
      passed &= runHistories(worlds);
      return passed ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }

  private boolean runHistories(Worlds worlds) {
    var coverage = new CoverageCounts();
    long startedNanos = System.nanoTime();
    long reportedNanos = startedNanos;
    int failed = 0;
    for (int done = 0; done < histories; done += HISTORIES_IN_A_WORLD) {
      long next = seed + done / HISTORIES_IN_A_WORLD;
      int count = Math.min(HISTORIES_IN_A_WORLD, histories - done);
      try {
        String digest = worlds.run(next, count, always, coverage);
        System.out.printf("Seed %d passed, with the trace %.16s.%n", next, digest);
      } catch (RuntimeException | AssertionError failure) {
        failed++;
        System.out.printf("Seed %d FAILED. To repeat it, give it with the same options.%n", next);
        failure.printStackTrace(System.out);
      }
      if (System.nanoTime() - reportedNanos > TimeUnit.MINUTES.toNanos(1)) {
        reportedNanos = System.nanoTime();
        System.out.println("So far " + summary(failed, coverage, startedNanos));
      }
    }
    coverage.counts().forEach((what, count) -> System.out.printf("%9d  %s%n", count, what));
    System.out.println(summary(failed, coverage, startedNanos));
    return failed == 0;
  }

  private static String summary(int failed, CoverageCounts coverage, long startedNanos) {
    return "%d seeds failed; %d histories, %d calls and %d faults in %d s, with %d s of processor time."
        .formatted(
            failed,
            coverage.total("histories"),
            coverage.total("calls"),
            coverage.total("faults at .*|partitions|freezes|crashes"),
            TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedNanos),
            ProcessHandle.current().info().totalCpuDuration().orElseThrow().toSeconds());
  }

  private boolean isCaught(PlantedFault fault, Worlds worlds) {
    var coverage = new CoverageCounts();
    try (Stub planted = fault.plant()) {
      for (int world = 0; world < WORLDS_TO_CATCH; world++) {
        worlds.run(seed + world, HISTORIES_IN_A_WORLD, fault.features, coverage);
      }
    } catch (HistoryViolation violation) {
      System.out.printf(
          "The planted fault %s was caught in history %d: %s.%n",
          fault,
          coverage.total("histories") + 1,
          violation.getMessage().lines().findFirst().orElseThrow());
      return true;
    }
    System.out.printf("The planted fault %s was MISSED.%n", fault);
    return false;
  }
}

package dev.docket.faults;

import static java.util.Objects.requireNonNullElse;

import dev.docket.faults.TestEnvironment.Store;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Kills, pauses and starves real servers under load, and then checks that nothing was lost. */
@CommandLine.Command(
    name = "docket faults",
    description =
        "Takes three servers on two logs through kills, freezes, failovers, moves and an upgrade, then checks every answer. Each option repeats one kind of fault instead.")
public final class RealFaults implements Callable<Integer> {
  private static final int MAX_FAULTS = 1_000;
  private static final int DEFAULT_KILLS = 10;

  @Option(
      names = "--kills",
      paramLabel = "N",
      description = "Kills servers under load, with pauses and crashes of PostgreSQL in between.")
  private Integer kills;

  @Option(
      names = "--failovers",
      paramLabel = "N",
      description = "Kills the primary of a Patroni cluster.")
  private Integer failovers;

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "With --kills: after this long it stops killing, and checks. Default: 60.")
  private int minutes = 60;

  @Option(names = "--h2", description = "One server on H2, killed 10 times by default.")
  private boolean h2;

  @Option(names = "--disk", description = "Fills the disk. It mounts a tmpfs, which needs root.")
  private boolean disk;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  /** Its text says how far it has come. */
  interface Run {
    /** Prints what it found, and throws if anything is wrong. */
    void run() throws Exception;
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new RealFaults()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    boolean usesPatroni = kills == null && !h2 && !disk;
    if (Stream.of(kills, failovers).anyMatch(n -> n != null && (n < 1 || n > MAX_FAULTS))) {
      return refuse("--kills and --failovers must be from 1 to " + MAX_FAULTS + ".");
    } else if (failovers != null && !usesPatroni) {
      return refuse("--failovers goes with none of --kills, --h2 and --disk.");
    } else if (usesPatroni && !PatroniCluster.isInstalled()) {
      return refuse(PatroniCluster.MISSING + "\n--kills, --h2 and --disk run without Patroni.");
    }
    Store store = h2 ? Store.H2 : usesPatroni ? Store.PATRONI : Store.POSTGRESQL;
    try (var environment = new TestEnvironment(store, disk)) {
      Run run =
          usesPatroni && failovers == null
              ? new ClusterRun(environment)
              : new LedgerRun(
                  environment,
                  requireNonNullElse(kills, DEFAULT_KILLS),
                  requireNonNullElse(failovers, 0),
                  minutes);
      try {
        run.run();
        return CommandLine.ExitCode.OK;
      } catch (AssertionError | RuntimeException failure) {
        System.out.println("FAILED after " + run + ": " + failure);
        failure.printStackTrace(System.out);
        System.out.println("The evidence is in " + environment.keepEvidence());
        return CommandLine.ExitCode.SOFTWARE;
      }
    }
  }

  private static int refuse(String reason) {
    System.err.println(reason);
    return CommandLine.ExitCode.USAGE;
  }
}

package dev.docket.faults;

import dev.docket.faults.PatroniCluster.Loss;
import dev.docket.faults.TestEnvironment.Store;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Kills, pauses and starves real servers under load, and then checks that nothing was lost. */
@CommandLine.Command(
    name = "docket faults",
    description =
        "Kills and pauses three servers under load and crashes their PostgreSQL, then checks every answer.")
public final class RealFaults implements Callable<Integer> {
  private static final int MAX_KILLS = 1_000;
  private static final int FIRST_START_UP_KILLS = 5;
  private static final int KILLS_PER_START_UP_KILL = 10;
  private static final int KILLS_PER_ERASURE_KILL = 5;
  private static final int KILLS_PER_PAUSE = 10;
  private static final int KILLS_PER_CRASH = 25;

  /**
   * Longer than a frozen node may keep the head's lock, and than a writer inquires after a commit.
   */
  private static final Duration LONG_ABSENCE = Duration.ofSeconds(17);

  @Option(names = "--kills", paramLabel = "N", description = "Kills under load. Default: 10.")
  private int kills = 10;

  @Option(
      names = "--failovers",
      paramLabel = "N",
      description = "Kills the primary of a Patroni cluster instead.")
  private int failovers;

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "After this long it stops killing, and checks. Default: 60.")
  private int minutes = 60;

  private final long began = System.nanoTime();

  @Option(names = "--h2", description = "One server on H2.")
  private boolean h2;

  @Option(
      names = "--disk",
      description = "Fills the disk instead. It mounts a tmpfs, which needs root.")
  private boolean disk;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  private final Random random = new Random();
  private final Timings outages = new Timings();
  private final Map<String, Integer> done = new LinkedHashMap<>();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new RealFaults()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (kills < 1 || kills > MAX_KILLS) {
      System.err.println("--kills must be from 1 to " + MAX_KILLS + ".");
      return CommandLine.ExitCode.USAGE;
    }
    if (failovers > 0 && (h2 || disk)) {
      System.err.println("--failovers goes with neither --h2 nor --disk.");
      return CommandLine.ExitCode.USAGE;
    }
    if (failovers > 0 && !PatroniCluster.isInstalled()) {
      System.err.println(PatroniCluster.MISSING);
      return CommandLine.ExitCode.USAGE;
    }
    Store store = h2 ? Store.H2 : failovers > 0 ? Store.PATRONI : Store.POSTGRESQL;
    try (var testEnvironment = new TestEnvironment(store, disk)) {
      try {
        run(testEnvironment);
      } catch (AssertionError | RuntimeException failure) {
        System.out.println("FAILED after " + done + ": " + failure);
        testEnvironment.nodes().forEach(node -> System.out.println(node.logTail()));
        return CommandLine.ExitCode.SOFTWARE;
      }
    }
    outages.print();
    System.out.printf(
        "Nothing was lost on %s: %s, in %d s.%n",
        h2 ? "H2" : "PostgreSQL", done, elapsed().toSeconds());
    return CommandLine.ExitCode.OK;
  }

  private void run(TestEnvironment testEnvironment) throws Exception {
    List<ServerProcess> nodes = testEnvironment.nodes();
    // The first of these find an empty store, which they have to migrate and deploy to.
    for (int i = 0; !disk && failovers == 0 && i < Math.min(kills, FIRST_START_UP_KILLS); i++) {
      killWhileStarting(nodes.get(0), testEnvironment.startTime());
    }
    nodes.forEach(ServerProcess::start);
    nodes.forEach(ServerProcess::awaitHealth);
    LedgerRequests.open(nodes.get(0));
    var load = new TransferLoad(nodes);
    var erasures = new ErasureLoad(load);
    try (load) {
      load.awaitAcknowledgements();
      if (disk) {
        fillDisk(testEnvironment, load);
      } else if (failovers > 0) {
        failOver(testEnvironment, load);
      } else {
        injectFault(testEnvironment, load, erasures);
      }
      nodes.forEach(ServerProcess::awaitHealth);
      load.awaitAcknowledgements();
    }
    new FinalStateCheck(nodes, load, erasures).run().forEach(System.out::println);
    if (h2) {
      nodes.get(0).stop();
      erasures.requireErasedFrom("H2's file", testEnvironment.h2File());
    }
  }

  private void injectFault(TestEnvironment testEnvironment, TransferLoad load, ErasureLoad erasures)
      throws InterruptedException {
    List<ServerProcess> nodes = testEnvironment.nodes();
    for (int kill = 1; kill <= kills && elapsed().toMinutes() < minutes; kill++) {
      ServerProcess victim = nodes.get(random.nextInt(nodes.size()));
      count("kills under load");
      if (kill % KILLS_PER_ERASURE_KILL == 1) {
        erasures.interrupt(victim, victim::kill, () -> restart(victim));
        count("of those during an erase");
      } else {
        load.atPeak(victim::kill);
        if (kill % KILLS_PER_START_UP_KILL == 0) {
          killWhileStarting(victim, victim.startTime());
        }
        restart(victim);
      }
      if (!h2 && kill % KILLS_PER_PAUSE == 2) {
        pause(testEnvironment, load, kill % (4 * KILLS_PER_PAUSE) == 2);
      }
      if (!h2 && kill % KILLS_PER_CRASH == 4) {
        load.atPeak(testEnvironment.postgres()::crash);
        Thread.sleep(kill == 4 + KILLS_PER_CRASH ? LONG_ABSENCE.toMillis() : random.nextInt(1_000));
        testEnvironment.postgres().start();
        count("crashes of PostgreSQL");
        nodes.forEach(ServerProcess::awaitHealth);
      }
      load.awaitAcknowledgements();
      if (kill % 10 == 0) {
        System.err.printf(
            "%s, %d transfers acknowledged, %d s%n",
            done, load.acknowledged().size(), elapsed().toSeconds());
      }
    }
  }

  /** Every third primary first shows commits that its replicas lack, while the clients read. */
  private void failOver(TestEnvironment testEnvironment, TransferLoad load) {
    PatroniCluster patroni = testEnvironment.patroni();
    for (int failover = 0; failover < failovers; failover++) {
      Loss loss = failover % 3 == 1 ? Loss.MACHINE : Loss.POSTGRESQL;
      boolean exposes = failover % 3 == 2;
      String before = patroni.primary();
      Runnable kill = patroni.killer(loss);
      outages.add(
          loss.toString(),
          load.outageAfter(
              () -> {
                if (exposes) {
                  patroni.exposeUnreplicatedCommits();
                  BoundedWait.pause(3_000);
                  count("primaries that showed unreplicated commits");
                }
                kill.run();
              }));
      count(patroni.primary().equals(before) ? "restarts of the primary" : "failovers");
      patroni.heal();
      testEnvironment.nodes().forEach(ServerProcess::awaitHealth);
    }
  }

  private static void restart(ServerProcess node) {
    node.start();
    node.awaitHealth();
  }

  /** The first part of a start only loads classes, so the kill comes in the rest. */
  private void killWhileStarting(ServerProcess node, Duration startTime)
      throws InterruptedException {
    node.start();
    Thread.sleep((long) (startTime.toMillis() * random.nextDouble(0.3, 0.9)));
    node.kill();
    count("kills during start-up");
  }

  /** After a long pause the others must have gone on without the node, whatever it was holding. */
  private void pause(TestEnvironment testEnvironment, TransferLoad load, boolean isLong)
      throws InterruptedException {
    ServerProcess victim =
        testEnvironment.nodes().get(random.nextInt(testEnvironment.nodes().size()));
    load.atPeak(() -> victim.signal("STOP"));
    if (isLong) {
      Thread.sleep(LONG_ABSENCE.toMillis());
      load.awaitAcknowledgements();
    } else {
      Thread.sleep(random.nextInt(1_500));
    }
    victim.signal("CONT");
    count(isLong ? "long pauses" : "short pauses");
  }

  private void fillDisk(TestEnvironment testEnvironment, TransferLoad load) throws Exception {
    for (int time = 0; time < 3; time++) {
      long refused = load.unavailable();
      testEnvironment.fillDisk();
      load.peakLoadUntil("STORE_UNAVAILABLE", () -> load.unavailable() > refused);
      BoundedWait.await(
          "/health to be false",
          () -> testEnvironment.nodes().stream().noneMatch(ServerProcess::isHealthy));
      Thread.sleep(3_000);
      testEnvironment.freeDisk();
      testEnvironment.nodes().forEach(ServerProcess::awaitHealth);
      load.awaitAcknowledgements();
      count("full disks");
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private void count(String harm) {
    done.merge(harm, 1, Integer::sum);
  }
}

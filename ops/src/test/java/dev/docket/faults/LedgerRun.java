package dev.docket.faults;

import dev.docket.faults.PatroniCluster.Loss;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Repeats one kind of fault under a load of transfers, and then checks that none was lost. */
final class LedgerRun implements RealFaults.Run {
  private static final int KILLS_PER_CHANCE_VICTIM = 3;
  private static final int FIRST_START_UP_KILLS = 5;
  private static final int KILLS_PER_START_UP_KILL = 10;
  private static final int KILLS_PER_ERASURE_KILL = 5;
  private static final int KILLS_PER_PAUSE = 10;
  private static final int KILLS_PER_CRASH = 25;

  /**
   * Longer than a frozen node may keep the head's lock, and than a writer inquires after a commit.
   */
  private static final Duration LONG_ABSENCE = Duration.ofSeconds(17);

  private final TestEnvironment environment;
  private final List<ServerProcess> nodes;
  private final boolean h2;
  private final boolean disk;
  private final int kills;
  private final int failovers;
  private final int minutes;
  private final long began = System.nanoTime();
  private final Random random = new Random();
  private final Timings outages = new Timings();
  private final Map<String, Integer> done = new LinkedHashMap<>();

  LedgerRun(TestEnvironment environment, int kills, int failovers, int minutes) throws Exception {
    this.environment = environment;
    this.kills = kills;
    this.failovers = failovers;
    this.minutes = minutes;
    nodes = environment.ledgerNodes();
    h2 = nodes.size() == 1;
    disk = environment.hasSmallDisk();
  }

  @Override
  public void run() throws Exception {
    // The first of these find an empty store, which they have to migrate and deploy to.
    for (int i = 0; !disk && failovers == 0 && i < Math.min(kills, FIRST_START_UP_KILLS); i++) {
      killWhileStarting(nodes.get(0), environment.startTime());
    }
    nodes.forEach(ServerProcess::start);
    nodes.forEach(ServerProcess::awaitHealth);
    LedgerRequests.open(nodes.get(0));
    var load = new TransferLoad(nodes);
    var erasures = new ErasureLoad(load);
    try (load) {
      load.awaitAcknowledgements();
      if (disk) {
        fillDisk(load);
      } else if (failovers > 0) {
        failOver(load);
      } else {
        injectFault(load, erasures);
      }
      nodes.forEach(ServerProcess::awaitHealth);
      load.awaitAcknowledgements();
    }
    new FinalStateCheck(nodes, load, erasures).run().forEach(System.out::println);
    if (h2) {
      nodes.get(0).stop();
      erasures.requireErasedFrom("H2's file", environment.h2File());
    }
    outages.print();
    System.out.printf(
        "Nothing was lost on %s: %s, in %d s.%n",
        h2 ? "H2" : "PostgreSQL", done, elapsed().toSeconds());
  }

  private void injectFault(TransferLoad load, ErasureLoad erasures) throws InterruptedException {
    for (int kill = 1; kill <= kills && elapsed().toMinutes() < minutes; kill++) {
      ServerProcess writer = h2 ? nodes.get(0) : environment.writerOf("main");
      ServerProcess victim = kill % KILLS_PER_CHANCE_VICTIM == 0 ? anyNode() : writer;
      count("kills under load");
      if (victim == writer) {
        count("of those the writer");
      }
      if (kill % KILLS_PER_ERASURE_KILL == 1) {
        erasures.interrupt(victim, victim::kill, victim::restart);
        count("of those during an erase");
      } else {
        if (victim == writer && !h2) {
          outages.add("a kill of the writer", load.outageAfter(victim::kill));
        } else {
          load.atPeak(victim::kill);
        }
        if (kill % KILLS_PER_START_UP_KILL == 0) {
          killWhileStarting(victim, victim.startTime());
        }
        victim.restart();
      }
      if (!h2 && kill % KILLS_PER_PAUSE == 2) {
        pause(load, kill % (4 * KILLS_PER_PAUSE) == 2);
      }
      if (!h2 && kill % KILLS_PER_CRASH == 4) {
        load.atPeak(environment.postgres()::crash);
        Thread.sleep(kill == 4 + KILLS_PER_CRASH ? LONG_ABSENCE.toMillis() : random.nextInt(1_000));
        environment.postgres().start();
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
  private void failOver(TransferLoad load) {
    PatroniCluster patroni = environment.patroni();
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
      patroni.awaitPrimaryOtherThan(before);
      count("failovers");
      patroni.heal();
      nodes.forEach(ServerProcess::awaitHealth);
    }
  }

  private ServerProcess anyNode() {
    return nodes.get(random.nextInt(nodes.size()));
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
  private void pause(TransferLoad load, boolean isLong) throws InterruptedException {
    ServerProcess victim = random.nextBoolean() ? environment.writerOf("main") : anyNode();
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

  private void fillDisk(TransferLoad load) throws Exception {
    for (int time = 0; time < 3; time++) {
      long refused = load.unavailable();
      environment.fillDisk();
      load.peakLoadUntil("STORE_UNAVAILABLE", () -> load.unavailable() > refused);
      BoundedWait.await(
          "/health to be false", () -> nodes.stream().noneMatch(ServerProcess::isHealthy));
      Thread.sleep(3_000);
      environment.freeDisk();
      nodes.forEach(ServerProcess::awaitHealth);
      load.awaitAcknowledgements();
      count("full disks");
    }
  }

  @Override
  public String toString() {
    return done.toString();
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  private void count(String harm) {
    done.merge(harm, 1, Integer::sum);
  }
}

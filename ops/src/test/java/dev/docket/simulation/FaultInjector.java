package dev.docket.simulation;

import static dev.docket.simulation.Interceptor.proxy;

import dev.docket.simulation.InjectedFault.Point;
import dev.docket.simulation.scheduler.Scheduler;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/** The latency and the faults that one run of a node meets, at its databases and its peers. */
final class FaultInjector implements UnaryOperator<DataSource> {
  final CoverageCounts coverage;
  private final Choices choices;
  private final int slowPercent;
  private final Map<Point, InjectedFault> armed = new EnumMap<>(Point.class);
  final Set<FaultyConnection> open = new CopyOnWriteArraySet<>();
  private volatile long partitionEndNanos = System.nanoTime();
  private volatile long peerPartitionEndNanos = System.nanoTime();
  private volatile boolean cut;

  FaultInjector(long seed, CoverageCounts coverage) {
    this.coverage = coverage;
    choices = new Choices(seed);
    slowPercent = choices.pick(List.of(5, 10, 30));
  }

  /** The writer connects and inquires only after another fault, so these bring one with them. */
  synchronized void arm(InjectedFault fault) {
    armed.put(fault.point(), fault);
    if (fault.point() == Point.CONNECT || fault.point() == Point.INQUIRY) {
      armed.put(Point.COMMIT, new InjectedFault(Point.COMMIT, 0, fault.after()));
    }
  }

  /** No connection is made meanwhile, and each that is used fails. */
  void partition(Step.Partition partition) {
    coverage.count("partitions");
    long end = System.nanoTime() + partition.time().toNanos();
    partitionEndNanos = partition.fromDatabases() ? end : partitionEndNanos;
    peerPartitionEndNanos = partition.fromPeers() ? end : peerPartitionEndNanos;
  }

  synchronized void heal() {
    armed.clear();
    partitionEndNanos = System.nanoTime();
    peerPartitionEndNanos = partitionEndNanos;
  }

  /**
   * As if the node's process had died: nothing more passes, and what it had open is rolled back.
   */
  void cut() {
    cut = true;
    open.forEach(FaultyConnection::abort);
  }

  void endWritersSessions() {
    open.stream().filter(connection -> connection.writers).forEach(FaultyConnection::abort);
  }

  boolean isDead() {
    return cut;
  }

  boolean isCutOffFromPeers() {
    return System.nanoTime() - peerPartitionEndNanos < 0;
  }

  boolean isCutOff() {
    return cut || System.nanoTime() - partitionEndNanos < 0;
  }

  @Override
  public DataSource apply(DataSource source) {
    return proxy(
        DataSource.class,
        source,
        (method, arguments, call) ->
            method.equals("getConnection") ? FaultyConnection.open(this, call) : call.call());
  }

  /** Most calls take no time, since each delay costs a switch of threads. A few take very long. */
  void delay() {
    if (choices.chance(slowPercent)) {
      Scheduler.delay(choices.nextLong(choices.chance(1) ? 100_000_000 : 2_000_000));
    }
  }

  void delayCommit() {
    Scheduler.delay(choices.nextLong(2_000_000));
  }

  /** Counts a call, and returns the fault that strikes it, or null. */
  synchronized InjectedFault due(Point point) {
    InjectedFault fault = armed.remove(point);
    if (fault != null && fault.skip() > 0) {
      armed.put(point, new InjectedFault(point, fault.skip() - 1, fault.after()));
      return null;
    }
    if (fault != null) {
      coverage.count("faults at " + point);
    }
    return fault;
  }
}

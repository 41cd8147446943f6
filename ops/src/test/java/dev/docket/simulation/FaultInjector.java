package dev.docket.simulation;

import static dev.docket.simulation.Interceptor.proxy;

import dev.docket.simulation.InjectedFault.Point;
import dev.docket.simulation.scheduler.Scheduler;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/**
 * A proxy between one run of a node and its databases. It gives calls their latency, injects
 * faults, and can be cut to simulate a crash.
 */
final class FaultInjector implements UnaryOperator<DataSource> {
  private static final long LATENESS_MS = 40;

  final CoverageCounts coverage;
  private final Choices choices;
  private final int slowPercent;
  private final Map<Point, InjectedFault> armed = new EnumMap<>(Point.class);
  private final Set<FaultyConnection> open = new CopyOnWriteArraySet<>();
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

  private boolean isCutOff() {
    return cut || System.nanoTime() - partitionEndNanos < 0;
  }

  @Override
  public DataSource apply(DataSource source) {
    return proxy(
        DataSource.class,
        source,
        (method, arguments, call) -> method.equals("getConnection") ? connect(call) : call.call());
  }

  private Connection connect(Callable<Object> call) throws Exception {
    if (cut && isWriter()) {
      throw pastInquiring();
    }
    if (isCutOff() || (isWriter() && due(Point.CONNECT) != null)) {
      throw lost();
    }
    var connection = new FaultyConnection((Connection) call.call());
    open.add(connection);
    return connection.pass(connection::wrapped);
  }

  /** One connection. */
  private final class FaultyConnection {
    private final Connection real;
    private final boolean writers = isWriter();
    private final boolean inquires = writers && isInquiring();
    private boolean wroteHead;
    private volatile boolean busy;

    /** The node has lost it, and its commit is still on the way. */
    private volatile boolean left;

    FaultyConnection(Connection real) {
      this.real = real;
    }

    Connection wrapped() {
      return proxy(
          Connection.class,
          real,
          (method, arguments, call) ->
              switch (method) {
                case "commit" ->
                    wroteHead
                        ? commit(call)
                        : run(inquires ? Point.INQUIRY : Point.ELSEWHERE, call);
                case "rollback" -> left ? null : pass(call);
                case "close" -> {
                  if (!left) {
                    close();
                  }
                  yield null;
                }
                case "prepareStatement" ->
                    statement((PreparedStatement) call.call(), (String) arguments[0]);
                default -> call.call();
              });
    }

    private PreparedStatement statement(PreparedStatement statement, String sql) {
      return proxy(
          PreparedStatement.class,
          statement,
          (method, arguments, call) -> {
            if (!method.startsWith("execute")) {
              return left ? null : call.call();
            }
            Point point = pointOf(sql);
            return point == Point.HEAD && sql.endsWith("commit") ? commit(call) : run(point, call);
          });
    }

    private Point pointOf(String sql) {
      if (!writers) {
        return Point.ELSEWHERE;
      }

      wroteHead |= sql.contains("update docket_head") && !inquires;
      return inquires
          ? Point.INQUIRY
          : sql.endsWith("for update")
              ? Point.LOCK
              : sql.startsWith("checkpoint")
                  ? Point.SYNC
                  : sql.startsWith("select") ? Point.READ : wroteHead ? Point.HEAD : Point.WRITE;
    }

    private Object commit(Callable<Object> call) throws Exception {
      wroteHead = false;
      Scheduler.delay(choices.nextLong(2_000_000));
      if (due(Point.LATE_COMMIT) != null) {
        left = true;
        CompletableFuture.delayedExecutor(LATENESS_MS, TimeUnit.MILLISECONDS)
            .execute(() -> commitLate(call));
        throw lost();
      }
      InjectedFault unknown = due(Point.UNKNOWN_COMMIT);
      if (unknown != null) {
        breakOff(unknown, call);
        throw pastInquiring();
      }
      return run(Point.COMMIT, call);
    }

    private void commitLate(Callable<Object> call) {
      try {
        pass(call);
      } catch (Exception alreadyCut) {
        // Then it never lands, which the writer must allow for as well.
      } finally {
        close();
      }
    }

    private Object run(Point point, Callable<Object> call) throws Exception {
      delay();
      InjectedFault fault = due(point);
      if (fault == null) {
        return pass(call);
      }
      breakOff(fault, call);
      throw lost();
    }

    private void breakOff(InjectedFault fault, Callable<Object> call) throws Exception {
      if (fault.after()) {
        pass(call);
      }
      close();
    }

    /** The answer to a call that was under way when the node was cut off never arrives. */
    <T> T pass(Callable<T> call) throws Exception {
      busy = true;
      try {
        T result = isCutOff() ? null : call.call();
        if (!isCutOff()) {
          return result;
        }
      } finally {
        busy = false;
        if (isCutOff()) {
          close();
        }
      }
      throw lost();
    }

    /** A call that is waiting for a lock closes the connection when it returns. */
    void abort() {
      if (!busy) {
        close();
      }
    }

    private void close() {
      open.remove(this);
      try {
        real.close();
      } catch (SQLException alreadyLost) {
        // It is closed either way.
      }
    }
  }

  /** Most calls take no time, since each delay costs a switch of threads. A few take very long. */
  void delay() {
    if (choices.chance(slowPercent)) {
      Scheduler.delay(choices.nextLong(choices.chance(1) ? 100_000_000 : 2_000_000));
    }
  }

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

  private static boolean isWriter() {
    return Thread.currentThread().getName().equals("docket-writer");
  }

  /** Whether the caller is finding out what became of a lost commit. */
  private static boolean isInquiring() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("wasCommitted")));
  }

  private static SQLException lost() {
    return new SQLException("The connection was lost", "08006");
  }

  /**
   * The writer gives a commit up as unknown after this, with none of the waiting that an outage
   * would take.
   */
  private static Error pastInquiring() {
    return new StackOverflowError("Injected");
  }
}

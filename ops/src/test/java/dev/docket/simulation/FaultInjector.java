package dev.docket.simulation;

import dev.docket.simulation.InjectedFault.Step;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/**
 * A proxy between one run of a node and its database. It injects faults, and can be cut to simulate
 * a crash.
 */
final class FaultInjector implements UnaryOperator<DataSource> {
  private static final long LATENESS_MS = 40;

  private final Map<Step, InjectedFault> armed = new EnumMap<>(Step.class);
  private final CoverageCounts coverage;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final AtomicInteger callsUnderWay = new AtomicInteger();
  private volatile boolean cut;

  FaultInjector(CoverageCounts coverage) {
    this.coverage = coverage;
  }

  /** The writer connects and inquires only after another fault, so these bring one with them. */
  synchronized void arm(InjectedFault fault) {
    armed.put(fault.step(), fault);
    if (fault.step() == Step.CONNECT || fault.step() == Step.INQUIRY) {
      armed.put(Step.COMMIT, new InjectedFault(Step.COMMIT, 0, fault.after()));
    }
  }

  synchronized void disarm() {
    armed.clear();
  }

  /**
   * As if the node's process had died: nothing more passes, and what it had open is rolled back.
   */
  void cut() {
    cut = true;
    while (callsUnderWay.get() > 0) {
      open.forEach(FaultInjector::abort);
      LockSupport.parkNanos(1_000_000);
    }
    open.forEach(this::close);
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
    if (isWriter() && due(Step.CONNECT) != null) {
      throw lost();
    }
    return new FaultyConnection(
            (Connection)
                pass(
                    () -> {
                      var connection = (Connection) call.call();
                      open.add(connection);
                      return connection;
                    }))
        .wrapped();
  }

  /** One connection. */
  private final class FaultyConnection {
    private final Connection real;
    private final boolean writers = isWriter();
    private boolean wroteHead;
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
                        : run(isInquiring() ? Step.INQUIRY : Step.ELSEWHERE, call);
                case "rollback" -> left ? null : pass(call);
                case "close" -> {
                  if (!left) {
                    close(real);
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
            Step step = stepOf(sql);
            if (sql.startsWith("begin")) {
              coverage.count("commits sent with no lock");
            } else if (step == Step.INQUIRY && sql.startsWith("update docket_head")) {
              coverage.count("lost commits shut out");
            }
            return step == Step.HEAD && sql.endsWith("commit") ? commit(call) : run(step, call);
          });
    }

    private Step stepOf(String sql) {
      if (!writers) {
        return Step.ELSEWHERE;
      }

      wroteHead |= sql.contains("update docket_head") && !isInquiring();
      return isInquiring()
          ? Step.INQUIRY
          : sql.endsWith("for update")
              ? Step.LOCK
              : sql.startsWith("checkpoint")
                  ? Step.SYNC
                  : sql.startsWith("select") ? Step.READ : wroteHead ? Step.HEAD : Step.WRITE;
    }

    private Object commit(Callable<Object> call) throws Exception {
      wroteHead = false;
      if (due(Step.LATE_COMMIT) != null) {
        left = true;
        CompletableFuture.delayedExecutor(LATENESS_MS, TimeUnit.MILLISECONDS)
            .execute(() -> commitLate(call));
        throw lost();
      }
      InjectedFault unknown = due(Step.UNKNOWN_COMMIT);
      if (unknown != null) {
        breakOff(unknown, call);
        throw pastInquiring();
      }
      return run(Step.COMMIT, call);
    }

    private void commitLate(Callable<Object> call) {
      try {
        pass(call);
      } catch (Exception alreadyCut) {
        // Then it never lands, which the writer must allow for as well.
      } finally {
        close(real);
      }
    }

    private Object run(Step step, Callable<Object> call) throws Exception {
      InjectedFault fault = due(step);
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
      close(real);
    }
  }

  /** The answer to a call that was under way at the cut never arrives. */
  private Object pass(Callable<Object> call) throws Exception {
    callsUnderWay.incrementAndGet();
    try {
      Object result = cut ? null : call.call();
      if (cut) {
        throw lost();
      }
      return result;
    } finally {
      callsUnderWay.decrementAndGet();
    }
  }

  private synchronized InjectedFault due(Step step) {
    InjectedFault fault = armed.remove(step);
    if (fault != null && fault.skip() > 0) {
      armed.put(step, new InjectedFault(step, fault.skip() - 1, fault.after()));
      return null;
    }
    if (fault != null) {
      coverage.countFault(step);
    }
    return fault;
  }

  private void close(Connection connection) {
    open.remove(connection);
    try {
      connection.close();
    } catch (SQLException alreadyLost) {
      // It is closed either way.
    }
  }

  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException alreadyLost) {
      // It is closed either way.
    }
  }

  private static boolean isWriter() {
    return Thread.currentThread().getName().equals("docket-writer");
  }

  /** Whether the caller is finding out what became of a lost commit, or shutting one out. */
  private static boolean isInquiring() {
    return isWriter()
        && StackWalker.getInstance()
            .walk(
                frames ->
                    frames.anyMatch(
                        frame ->
                            frame.getClassName().startsWith("dev.docket.internal.store.")
                                && Set.of("wasCommitted", "invalidate")
                                    .contains(frame.getMethodName())));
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

  private interface Interceptor {
    Object intercept(String method, Object[] arguments, Callable<Object> call) throws Exception;
  }

  private static <T> T proxy(Class<T> type, T target, Interceptor interceptor) {
    return type.cast(
        Proxy.newProxyInstance(
            FaultInjector.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return interceptor.intercept(
                    method.getName(), arguments, () -> method.invoke(target, arguments));
              } catch (InvocationTargetException failure) {
                throw failure.getCause();
              }
            }));
  }
}

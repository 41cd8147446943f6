package dev.docket.simulation;

import static dev.docket.simulation.Interceptor.proxy;

import dev.docket.simulation.InjectedFault.Point;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A connection that asks its node's {@link FaultInjector} before each statement and commit. */
final class FaultyConnection {
  private static final long LATENESS_MS = 40;

  private final FaultInjector injector;
  private final Connection real;
  final boolean writers = isWriter();
  private final boolean inquires = writers && isInquiring();
  private boolean wroteHead;
  private volatile boolean busy;

  /** The node has lost it, and its commit is still on the way. */
  private volatile boolean left;

  private FaultyConnection(FaultInjector injector, Connection real) {
    this.injector = injector;
    this.real = real;
  }

  static Connection open(FaultInjector injector, Callable<Object> connect) throws Exception {
    if (injector.isDead() && isWriter()) {
      throw pastInquiring();
    }
    if (injector.isCutOff() || (isWriter() && injector.due(Point.CONNECT) != null)) {
      throw lost();
    }
    var connection = new FaultyConnection(injector, (Connection) connect.call());
    injector.open.add(connection);
    return connection.pass(connection::wrapped);
  }

  private Connection wrapped() {
    return proxy(
        Connection.class,
        real,
        (method, arguments, call) ->
            switch (method) {
              case "commit" ->
                  wroteHead ? commit(call) : run(inquires ? Point.INQUIRY : Point.ELSEWHERE, call);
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
    injector.delayCommit();
    if (injector.due(Point.LATE_COMMIT) != null) {
      left = true;
      CompletableFuture.delayedExecutor(LATENESS_MS, TimeUnit.MILLISECONDS)
          .execute(() -> commitLate(call));
      throw lost();
    }
    InjectedFault unknown = injector.due(Point.UNKNOWN_COMMIT);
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
    injector.delay();
    InjectedFault fault = injector.due(point);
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
  private <T> T pass(Callable<T> call) throws Exception {
    busy = true;
    try {
      T result = injector.isCutOff() ? null : call.call();
      if (!injector.isCutOff()) {
        return result;
      }
    } finally {
      busy = false;
      if (injector.isCutOff()) {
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
    injector.open.remove(this);
    try {
      real.close();
    } catch (SQLException alreadyLost) {
      // It is closed either way.
    }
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

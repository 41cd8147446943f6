package dev.docket.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/** Wraps a database's connections so that a test can break the writer's next commits. */
public final class FaultyConnections implements UnaryOperator<DataSource> {
  /** What happens to one commit. */
  public enum Fault {
    LOST_BEFORE,
    LOST_AFTER
  }

  private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

  public void next(Fault fault) {
    faults.add(fault);
  }

  public boolean spent() {
    return faults.isEmpty();
  }

  @Override
  public DataSource apply(DataSource source) {
    return proxy(
        DataSource.class,
        source,
        (method, call) ->
            method.equals("getConnection") ? wrap((Connection) call.call()) : call.call());
  }

  private Connection wrap(Connection connection) {
    return proxy(
        Connection.class,
        connection,
        (method, call) -> {
          Fault fault =
              method.equals("commit") && Thread.currentThread().getName().equals("docket-writer")
                  ? faults.poll()
                  : null;
          if (fault == null) {
            return call.call();
          }
          if (fault == Fault.LOST_AFTER) {
            call.call();
          }
          connection.close();
          throw new SQLException("The connection was lost", "08006");
        });
  }

  private interface Interceptor {
    Object intercept(String method, Callable<Object> call) throws Exception;
  }

  private static <T> T proxy(Class<T> type, T target, Interceptor interceptor) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return interceptor.intercept(
                    method.getName(), () -> method.invoke(target, arguments));
              } catch (InvocationTargetException failure) {
                throw failure.getCause();
              }
            }));
  }
}

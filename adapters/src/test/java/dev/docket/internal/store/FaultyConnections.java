package dev.docket.internal.store;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Wraps a database's connections so that a test can watch, hold up or break the writer's. */
public final class FaultyConnections implements UnaryOperator<DataSource> {
  /** What happens to one commit. */
  public enum Fault {
    LOST_BEFORE,
    LOST_AFTER
  }

  private final Queue<Interference> commits = new ConcurrentLinkedQueue<>();
  private final Queue<String> statements = new ConcurrentLinkedQueue<>();
  private final Set<Object> abandoned = ConcurrentHashMap.newKeySet();
  private final Queue<Runnable> connects = new ConcurrentLinkedQueue<>();

  private interface Interference {
    Object with(Connection connection, Callable<Object> commit) throws Exception;
  }

  public void next(Fault fault) {
    holdNext(() -> {}, fault);
  }

  /** The next commit waits, and then meets a fault, if one is given. */
  public void holdNext(Runnable waiting, Fault then) {
    commits.add(
        (connection, commit) -> {
          waiting.run();
          if (then == null) {
            return commit.call();
          }
          if (then == Fault.LOST_AFTER) {
            commit.call();
          }
          connection.close();
          throw lost();
        });
  }

  /**
   * The next commit is lost to the writer, and is on its way still. Running what this completes
   * with lets it arrive. If {@code unknown}, the writer gives up its inquiry, as after a long
   * outage.
   */
  public CompletableFuture<Callable<Object>> delayNext(boolean unknown) {
    var arrival = new CompletableFuture<Callable<Object>>();
    commits.add(
        (connection, commit) -> {
          abandoned.add(connection);
          if (unknown) {
            connects.add(
                () -> {
                  throw new StackOverflowError("Injected");
                });
          }
          arrival.complete(
              () -> {
                try (connection) {
                  return commit.call();
                } catch (InvocationTargetException refused) {
                  throw (SQLException) refused.getCause();
                }
              });
          throw lost();
        });
    return arrival;
  }

  /** Runs something before the writer's nth connection from now. */
  public void beforeConnection(int nth, Runnable action) {
    IntStream.range(1, nth).forEach(earlier -> connects.add(() -> {}));
    connects.add(action);
  }

  public boolean spent() {
    return commits.isEmpty();
  }

  /** What the writer has prepared since this was last asked. */
  public List<String> statements() {
    return Stream.generate(statements::poll).takeWhile(Objects::nonNull).toList();
  }

  @Override
  public DataSource apply(DataSource source) {
    return proxy(
        DataSource.class,
        source,
        (method, arguments, call) -> {
          if (!method.equals("getConnection")
              || !Thread.currentThread().getName().equals("docket-writer")) {
            return call.call();
          }
          Optional.ofNullable(connects.poll()).ifPresent(Runnable::run);
          return wrap((Connection) call.call());
        });
  }

  private Connection wrap(Connection connection) {
    return proxy(
        Connection.class,
        connection,
        (method, arguments, call) ->
            switch (method) {
              case "commit" -> commit(connection, call);
              case "rollback", "close" -> abandoned.contains(connection) ? null : call.call();
              case "prepareStatement" ->
                  wrap(connection, (PreparedStatement) call.call(), (String) arguments[0]);
              default -> call.call();
            });
  }

  private PreparedStatement wrap(Connection connection, PreparedStatement statement, String sql) {
    statements.add(sql);
    return proxy(
        PreparedStatement.class,
        statement,
        (method, arguments, call) ->
            method.equals("execute") && sql.endsWith("commit")
                ? commit(connection, call)
                : method.equals("close") && abandoned.contains(connection) ? null : call.call());
  }

  /** An inquiry's own commit, on the writer's thread, is left alone. */
  private Object commit(Connection connection, Callable<Object> call) throws Exception {
    Interference next =
        Thread.currentThread().getName().equals("docket-commit") ? commits.poll() : null;
    return next == null ? call.call() : next.with(connection, call);
  }

  private static SQLException lost() {
    return new SQLException("The connection was lost", "08006");
  }

  interface Interceptor {
    Object intercept(String method, Object[] arguments, Callable<Object> call) throws Exception;
  }

  static <T> T proxy(Class<T> type, T target, Interceptor interceptor) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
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

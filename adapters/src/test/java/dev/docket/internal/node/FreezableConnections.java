package dev.docket.internal.node;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/** A node's connections, which can all stand still as if its process had been stopped. */
final class FreezableConnections implements UnaryOperator<DataSource> {
  private final CompletableFuture<Void> frozen = new CompletableFuture<>();
  private final CompletableFuture<Void> thawed = new CompletableFuture<>();
  private volatile boolean armed;

  /** Completes when the next batch is about to be committed, and the node stands still. */
  CompletableFuture<Void> freezeAtNextCommit() {
    armed = true;
    return frozen;
  }

  void thaw() {
    thawed.complete(null);
  }

  @Override
  public DataSource apply(DataSource source) {
    return proxy(DataSource.class, source);
  }

  private <T> T proxy(Class<T> type, T target) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              if (armed
                  && method.getName().equals("prepareStatement")
                  && arguments[0].toString().contains("update docket_head")) {
                frozen.complete(null);
              }
              if (frozen.isDone()) {
                thawed.join();
              }
              try {
                Object result = method.invoke(target, arguments);
                return result instanceof Connection opened
                    ? proxy(Connection.class, opened)
                    : result;
              } catch (InvocationTargetException failure) {
                throw failure.getCause();
              }
            }));
  }
}

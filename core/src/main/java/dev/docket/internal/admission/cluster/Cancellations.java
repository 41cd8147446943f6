package dev.docket.internal.admission.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * The cancellation signals of the commands that are waiting for the writer. They are kept here so
 * that commands stay plain data.
 */
public final class Cancellations {
  /** Two callers may send equal commands, and only one of them cancel. */
  private final Map<ClusterCommand, BooleanSupplier> signals =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /** Sends a command, and keeps its signal until it is answered. */
  public <R> CompletableFuture<R> send(
      ClusterCommand command,
      BooleanSupplier cancelled,
      Function<ClusterCommand, CompletableFuture<R>> sender) {
    signals.put(command, cancelled);
    return completedFuture(command)
        .thenCompose(sender)
        .whenComplete((answer, failure) -> signals.remove(command));
  }

  boolean isCancelled(ClusterCommand command) {
    return signals.getOrDefault(command, () -> false).getAsBoolean();
  }
}

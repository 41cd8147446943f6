package dev.docket.internal.admission.service;

import dev.docket.error.ErrorCode;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.GraphVerifier;
import dev.docket.graph.Verdict;
import dev.docket.internal.support.Threads;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Runs the verifier on a few threads, so that large graphs take neither the writer's time nor all
 * of the memory. A tenant gets at most half of the queue.
 */
final class VerifierPool implements AutoCloseable {
  static final int MAX_WAITING_PER_TENANT = 512;
  private static final int THREADS = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);

  private final GraphVerifier verifier;
  private final TenantQuota waiting =
      new TenantQuota(MAX_WAITING_PER_TENANT, "graphs waiting to be verified");
  private final ExecutorService pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(2 * MAX_WAITING_PER_TENANT),
          Threads.named("docket-verifier"));

  VerifierPool(GraphVerifier verifier) {
    this.verifier = verifier;
  }

  List<String> profiles() {
    return verifier.profiles();
  }

  /**
   * The continuation runs on the same pool thread, since hashing and comparing graphs is slow too.
   */
  <T> CompletableFuture<T> verify(
      String tenant, GraphSpec graph, Function<Verdict, T> continuation) {
    waiting.acquire(tenant);
    try {
      return CompletableFuture.supplyAsync(
          () -> {
            waiting.release(tenant);
            return continuation.apply(verifier.verify(graph));
          },
          pool);
    } catch (RejectedExecutionException full) {
      waiting.release(tenant);
      throw ErrorCode.OVERLOADED.refusal("Docket cannot take more graphs just now.");
    }
  }

  @Override
  public void close() {
    Threads.drain(pool);
  }
}

package dev.docket.internal.cli.load;

import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs work that changes nothing a few batches ahead, so that client and server work at once. */
final class ReadAhead {
  private static final int DEPTH = 3;

  private ReadAhead() {}

  /**
   * Only the suppliers run on other threads.
   *
   * @param action takes each batch and its result, in order, and returns false to stop
   */
  static <R> void forEach(
      List<int[]> batches, Function<int[], Supplier<R>> work, BiPredicate<int[], R> action) {
    ExecutorService threads = Executors.newFixedThreadPool(DEPTH, Threads.named("docket-load"));
    try {
      Deque<CompletableFuture<R>> results = new ArrayDeque<>();
      Iterator<int[]> ahead = batches.iterator();
      for (int[] batch : batches) {
        while (results.size() < DEPTH && ahead.hasNext()) {
          results.add(CompletableFuture.supplyAsync(work.apply(ahead.next()), threads));
        }
        if (!action.test(batch, Faults.await(results.remove()))) {
          return;
        }
      }
    } finally {
      Threads.drain(threads);
    }
  }
}

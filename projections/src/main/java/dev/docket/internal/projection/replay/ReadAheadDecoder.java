package dev.docket.internal.projection.replay;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads the log a page ahead, so that another thread decodes while this one decides. */
final class ReadAheadDecoder {
  private ReadAheadDecoder() {}

  /**
   * Passes the wanted entries between two positions to the action, in order and on the calling
   * thread.
   */
  static void forEach(
      JobConnection job,
      long after,
      long upTo,
      Set<String> types,
      Predicate<LogEntry> wanted,
      ProgressListener progress,
      Consumer<LoggedEvent> action) {
    ExecutorService decoder = Executors.newSingleThreadExecutor(Threads.named("docket-replay"));
    try {
      CompletableFuture<List<LoggedEvent>> ahead = CompletableFuture.completedFuture(List.of());
      long position = after;
      while (position < upTo) {
        List<LogEntry> page = job.log().page(position, upTo, types);
        job.commit(); // No transaction lasts as long as the replay.
        CompletableFuture<List<LoggedEvent>> current = ahead;
        ahead =
            CompletableFuture.supplyAsync(
                () -> page.stream().filter(wanted).map(LogFormat.CODEC::decode).toList(), decoder);
        Faults.await(current).forEach(action);
        progress.reached(position, upTo);
        position = page.isEmpty() ? upTo : page.get(page.size() - 1).position();
      }
      Faults.await(ahead).forEach(action);
      progress.reached(upTo, upTo);
    } finally {
      decoder.shutdown();
    }
  }
}

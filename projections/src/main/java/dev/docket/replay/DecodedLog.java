package dev.docket.replay;

import dev.docket.error.Faults;
import dev.docket.format.Format;
import dev.docket.log.LogEntry;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.Workshop;
import dev.docket.writer.Threads;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads the log a page ahead, so that another thread decodes while this one decides. */
final class DecodedLog {
  private DecodedLog() {}

  /**
   * Passes the wanted entries up to a position to the action, in order and on the calling thread.
   */
  static void forEach(
      Workshop workshop,
      long upTo,
      Set<String> types,
      Predicate<LogEntry> wanted,
      Progress progress,
      Consumer<Recorded> action) {
    ExecutorService decoder = Executors.newSingleThreadExecutor(Threads.named("docket-replay"));
    try {
      CompletableFuture<List<Recorded>> ahead = CompletableFuture.completedFuture(List.of());
      long position = 0;
      while (position < upTo) {
        List<LogEntry> page = workshop.log().page(position, upTo, types);
        workshop.commit(); // No transaction lasts as long as the replay.
        CompletableFuture<List<Recorded>> current = ahead;
        ahead =
            CompletableFuture.supplyAsync(
                () -> page.stream().filter(wanted).map(Format.CODEC::decode).toList(), decoder);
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

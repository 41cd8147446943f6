package dev.docket.internal.log;

import dev.docket.internal.log.MoveEvent.Deployed;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Reads one tenant's entries from a chain, as the copies that another log would store.
 *
 * @param deployments the positions of the journals of the chain's deployments
 */
public record TenantCopier(LogReader chain, String tenant, List<Long> deployments) {

  /** The limits of a chunk, which holds up the writer that takes it. A unit is never split. */
  private static final int MAX_COPIES = 1_000;

  private static final long MAX_BYTES = 512 << 10;
  private static final long MAX_POSITIONS = 20_000;

  /**
   * Whole units of work.
   *
   * @param copies each still to be {@link LogEntry#placedAt placed}
   * @param upTo the position up to which the chain has been read
   * @param history of these and all the copies before them
   */
  public record Chunk(List<LogEntry> copies, long upTo, HistoryDigest history) {}

  /** The chunk that follows a position. Both positions must end a unit of work. */
  public Chunk next(long after, long upTo, HistoryDigest before) {
    long end = chain.endOfUnit(chain.advance(after, MAX_POSITIONS, upTo));
    List<LogEntry> copies = new ArrayList<>();
    HistoryDigest history = before;
    long bytes = 0;
    long unitEnd = after;
    for (long read = after; read < end; ) {
      List<LogEntry> page = chain.page(read, end, Set.of());
      for (LogEntry entry : page) {
        if (entry.position() > unitEnd && (copies.size() >= MAX_COPIES || bytes >= MAX_BYTES)) {
          return new Chunk(copies, unitEnd, history);
        }
        if (entry.tenant().equals(tenant)) {
          LogEntry copy = entry.isCopy() ? entry : entry.copied(generationAt(entry.position()));
          copies.add(copy);
          history = history.after(copy);
          bytes += entry.payloadBytes();
          unitEnd = entry.position() + EventMetadata.of(entry).left();
        }
      }
      read = page.isEmpty() ? end : page.get(page.size() - 1).position();
    }
    return new Chunk(copies, end, history);
  }

  /** The event that ends the copies of the tenant's whole history. */
  public MoveEvent.Arrived arrival(
      MoveEvent.Move move, HistoryDigest history, MoveEvent.Anchor departure) {
    LogReader own = chain.of(tenant);
    List<Deployed> deployed =
        new ArrayList<>(own.arrived().map(MoveEvent.Arrived::deployments).orElse(List.of()));
    for (long journal : deployments.subList(deployed.size(), deployments.size())) {
      LogEntry entry = chain.at(journal).orElseThrow();
      deployed.add(new Deployed(journal + EventMetadata.of(entry).left(), entry.timeMicros()));
    }
    return new MoveEvent.Arrived(move, history, departure, deployed, own.firstLink(), List.of());
  }

  private long generationAt(long position) {
    return deployments.stream().filter(journal -> journal < position).count();
  }
}

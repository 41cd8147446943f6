package dev.docket.internal.log;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The log as a tenant that moved into it knows it. Before the arrival it holds only the tenant's
 * own events, each with the position and time that it first had. From the arrival on it is the
 * chain itself.
 */
record MovedTenantLog(LogReader chain, String tenant, long arrival) implements LogReader {

  private static final long PAGE_BYTES = 1 << 20;

  static LogReader of(LogReader chain, String tenant) {
    List<Long> arrivals =
        chain.positions(
            MoveEvent.arrivals(tenant).encode(),
            LogFormat.CODEC.nameOf(MoveEvent.Arrived.class).value());
    return arrivals.isEmpty()
        ? chain
        : new MovedTenantLog(chain, tenant, arrivals.get(arrivals.size() - 1));
  }

  @Override
  public LogReader of(String other) {
    return other.equals(tenant) ? this : chain.of(other);
  }

  @Override
  public Optional<MoveEvent.Arrived> arrived() {
    return chain
        .at(arrival)
        .map(entry -> (MoveEvent.Arrived) LogFormat.CODEC.decode(entry).payload());
  }

  @Override
  public long head() {
    return chain.head();
  }

  @Override
  public Optional<LogEntry> at(long position) {
    return lastUpTo(position).filter(entry -> entry.position() == position);
  }

  @Override
  public Optional<LogEntry> last(String stream) {
    return chain.last(stream).map(LogEntry::original);
  }

  @Override
  public Optional<LogEntry> lastUpTo(long position) {
    return position >= arrival
        ? chain.lastUpTo(position)
        : chain.lastCopyUpTo(tenant, position).map(LogEntry::original);
  }

  @Override
  public long nextAfter(long position) {
    return position >= arrival
        ? chain.nextAfter(position)
        : copiesFrom(position).stream().mapToLong(LogEntry::position).findFirst().orElse(arrival);
  }

  @Override
  public Optional<LogMark> markAt(long position) {
    return position == 0 || position >= arrival
        ? chain.markAt(position)
        : at(position).map(entry -> LogMark.of(position, entry.link()));
  }

  @Override
  public List<LogEntry> page(long after, long upTo, Set<String> types) {
    List<LogEntry> page = new ArrayList<>();
    long bytes = 0;
    long read = after;
    while (read < Math.min(upTo, arrival - 1) && page.size() < PAGE / 2 && bytes < PAGE_BYTES) {
      List<LogEntry> block = copiesFrom(read);
      for (LogEntry entry : block) {
        if (entry.position() <= upTo && (types.isEmpty() || types.contains(entry.type()))) {
          page.add(entry);
          bytes += entry.payloadBytes();
        }
      }
      read = block.isEmpty() ? arrival - 1 : block.get(block.size() - 1).position();
    }
    return page.isEmpty() ? chain.page(Math.max(after, arrival - 1), upTo, types) : page;
  }

  @Override
  public List<LogEntry> stream(String stream, long fromSequence, int limit) {
    return chain.stream(stream, fromSequence, limit).stream().map(LogEntry::original).toList();
  }

  @Override
  public Stream<LogEntry> entries(String stream, long fromSequence) {
    return chain.entries(stream, fromSequence).map(LogEntry::original);
  }

  @Override
  public List<Long> positions(String stream, String type) {
    return chain.positions(stream, type).stream()
        .map(place -> chain.at(place).orElseThrow().original().position())
        .toList();
  }

  /** A deployment changes what the tenant's instances show, so its position counts too. */
  @Override
  public long positionAt(Instant time) {
    long position = LogReader.super.positionAt(time);
    return position >= arrival
        ? position
        : arrived().orElseThrow().deployments().stream()
            .filter(deployed -> !LogEntry.instant(deployed.timeMicros()).isAfter(time))
            .mapToLong(MoveEvent.Deployed::position)
            .reduce(position, Math::max);
  }

  /** The next few events before the arrival. Empty if there is none. */
  private List<LogEntry> copiesFrom(long after) {
    List<LogEntry> rest =
        chain.copiesAround(tenant, after).stream()
            .map(LogEntry::original)
            .filter(entry -> entry.position() > after)
            .toList();
    return rest.isEmpty()
        ? chain.copiesAfter(tenant, after).stream().map(LogEntry::original).toList()
        : rest;
  }
}

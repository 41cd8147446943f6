package dev.docket.testing.projection;

import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.HashChain;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A log in a list. Its entries are encoded and chained as stored ones are. */
public final class InMemoryLog implements LogReader {
  private final List<LogEntry> entries = new CopyOnWriteArrayList<>();
  private final Map<StreamId, Long> streamLengths = new HashMap<>();

  /**
   * An event that is yet to be appended.
   *
   * @param recordId the action record that it belongs to, if it is on another stream than that
   */
  public record NewEvent(StreamId stream, Object payload, String recordId) {
    public NewEvent(StreamId stream, Object payload) {
      this(stream, payload, null);
    }
  }

  /** Appends one unit of work, and returns its events as a reader would decode them. */
  public List<LoggedEvent> append(Instant time, List<NewEvent> unit) {
    List<LogEntry> appended = new ArrayList<>();
    byte[] link = entries.isEmpty() ? HashChain.origin() : entries.get(entries.size() - 1).link();
    for (NewEvent event : unit) {
      LogEntry entry =
          LogFormat.CODEC.encode(
              new LoggedEvent(
                  head() + appended.size() + 1,
                  event.stream(),
                  streamLengths.merge(event.stream(), 1L, Long::sum) - 1,
                  time,
                  new EventMetadata(unit.size() - appended.size() - 1, event.recordId()),
                  event.payload()),
              link);
      appended.add(entry);
      link = entry.link();
    }
    entries.addAll(appended);
    return appended.stream().map(LogFormat.CODEC::decode).toList();
  }

  @Override
  public long head() {
    return entries.size();
  }

  @Override
  public Optional<LogEntry> at(long position) {
    return position < 1 || position > head()
        ? Optional.empty()
        : Optional.of(entries.get((int) position - 1));
  }

  @Override
  public Optional<LogMark> markAt(long position) {
    return position == 0
        ? Optional.of(LogMark.ORIGIN)
        : at(position).map(entry -> LogMark.of(position, entry.link()));
  }

  @Override
  public List<LogEntry> page(long after, long upTo, Set<String> types) {
    return entries.stream()
        .skip(after)
        .limit(Math.max(0, upTo - after))
        .filter(entry -> types.isEmpty() || types.contains(entry.type()))
        .limit(PAGE)
        .toList();
  }

  @Override
  public List<LogEntry> stream(String stream, long fromSequence, int limit) {
    return entries(stream, fromSequence).limit(Math.min(limit, PAGE)).toList();
  }

  @Override
  public Stream<LogEntry> entries(String stream, long fromSequence) {
    return entriesOf(stream).skip(fromSequence);
  }

  @Override
  public List<Long> positions(String stream, String type) {
    return entriesOf(stream)
        .filter(entry -> entry.type().equals(type))
        .map(LogEntry::position)
        .toList();
  }

  private Stream<LogEntry> entriesOf(String stream) {
    return entries.stream().filter(entry -> entry.stream().equals(stream));
  }
}

package dev.docket.internal.delivery.subscription;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.bus.SourceChanges;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.LogStorageEngine;
import dev.docket.subscription.LogToken;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/** Streams messages made from the durable logs to an Axon streaming processor. */
public class LogEventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  /** How much of the log one read looks through, so that it stays within a query's time. */
  static final long POSITIONS_PER_READ = 10_000;

  private final FollowedLogs logs;
  private final MessageReader reader;

  LogEventSource(FollowedLogs logs, MessageReader reader) {
    this.logs = logs;
    this.reader = reader;
  }

  /** Every entry, as the event that it stores. */
  public static LogEventSource ofAll(FollowedLogs logs) {
    return new LogEventSource(
        logs,
        new MessageReader(
            Set.of(),
            0,
            (page, at, log) -> List.of(index -> LogStorageEngine.message(page.get(at)))));
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    return new LogStream(logs, reader, after);
  }

  @Override
  public TrackingToken createHeadToken() {
    return tokenAfter(ReadSnapshot::position);
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return tokenAfter(snapshot -> snapshot.log().positionAt(time.minusNanos(1)));
  }

  public SourceChanges changes() {
    return new SourceChanges(
        () -> answering().forEach(this::readHead),
        () -> answering().map(store -> store.tail().state()).toList());
  }

  /** A read shows this node what others have committed. */
  private void readHead(ReadStore store) {
    try {
      store.read(ReadSnapshot::position);
    } catch (StoreUnavailableException down) {
      if (logs.isSingle()) {
        throw down;
      }
    }
  }

  private Stream<ReadStore> answering() {
    return logs.names().stream().flatMap(name -> logs.answering().apply(name).stream());
  }

  private LogToken tokenAfter(ToLongFunction<ReadSnapshot> position) {
    Map<String, LogToken> places = new HashMap<>();
    for (String name : logs.names()) {
      places.put(
          name,
          logs.store(name)
              .read(snapshot -> snapshot.log().at(position.applyAsLong(snapshot)))
              .map(reader::tokenAfter)
              .orElseGet(reader::origin));
    }
    return logs.isSingle() ? places.values().iterator().next() : LogToken.of(places);
  }

  static LogToken token(LogEntry entry, int indexBits, long number) {
    return new LogToken(
        entry.position() << indexBits | number,
        LogMark.of(entry.position(), entry.link()).link(),
        entry.timeMicros());
  }
}

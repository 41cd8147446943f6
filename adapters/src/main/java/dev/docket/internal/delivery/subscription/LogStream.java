package dev.docket.internal.delivery.subscription;

import static java.util.Objects.requireNonNull;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.bus.SignalledStream;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.support.Faults;
import dev.docket.subscription.LogToken;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.GenericTrackedDomainEventMessage;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * The messages of every log after a token. Each log's keep their order, and of the logs' next ones
 * the earliest comes first. A log that is down holds back only a log that a tenant has moved to or
 * from, and only a stream that has not handled that tenant's events from before the move.
 */
final class LogStream extends SignalledStream {
  private static final Duration FAULT_BACKOFF = Duration.ofSeconds(1);

  private final FollowedLogs logs;
  private final Map<String, LogCursor> cursors = new LinkedHashMap<>();

  /** With those of logs that this node does not have, which are passed on. */
  private final Map<String, LogToken> places;

  private final boolean spansLogs;

  /** Places at which other segments stand. Messages before them come first. */
  private final List<Map<String, LogToken>> waypoints = new ArrayList<>();

  private final Set<String> followed = new HashSet<>();
  private final Map<String, Long> failedAtNanos = new HashMap<>();

  LogStream(FollowedLogs logs, MessageReader reader, @Nullable TrackingToken after) {
    this.logs = logs;
    places = new HashMap<>(after == null ? Map.of() : LogToken.placesOf(after));
    boolean spanned = after instanceof LogToken token && token.getLogs() != null;
    spansLogs = spanned || !logs.isSingle();
    for (String name : logs.names()) {
      cursors.put(
          name, new LogCursor(name, logs, reader, places.getOrDefault(name, reader.origin())));
    }
    if (spanned && after instanceof LogToken token) {
      token.bounded().forEach(ahead -> waypoints.add(LogToken.placesOf(ahead)));
    } else if (spansLogs && after != null) {
      // Tokens of one log do not say where other segments stand, but none is past that log's head.
      places
          .keySet()
          .forEach(
              name ->
                  logs.answering()
                      .apply(name)
                      .map(
                          store ->
                              new LogToken(
                                  (store.tail().position() + 1) << reader.indexBits(), "", 0))
                      .ifPresent(head -> waypoints.add(Map.of(name, head))));
    }
  }

  @Override
  protected Optional<TrackedEventMessage<?>> poll() {
    for (boolean moved = true; moved; ) {
      moved = false;
      for (LogCursor cursor : cursors.values()) {
        fill(cursor);
        if (isPassable(cursor.peek())) {
          cursor.take();
          moved = true;
        }
      }
    }
    return cursors.values().stream()
        .filter(cursor -> cursor.peek() instanceof LogCursor.Message)
        .min(
            Comparator.comparingLong(this::waypointsBefore)
                .thenComparingLong(cursor -> next(cursor).token().getTimeMicros()))
        .map(this::take);
  }

  private void fill(LogCursor cursor) {
    String name = cursor.name();
    Long failedAt = failedAtNanos.get(name);
    ReadStore store = logs.answering().apply(name).orElse(null);
    if (store == null
        || (failedAt != null && System.nanoTime() - failedAt < FAULT_BACKOFF.toNanos())) {
      return;
    }
    try {

      if (followed.add(name)) {
        onClose(store.tail().onChange(this::signal));
      }
      cursor.fill(store);
    } catch (StoreUnavailableException down) {
      if (logs.isSingle()) {
        throw down;
      }
      Faults.report("A log's events wait until it answers", down);
      failedAtNanos.put(name, System.nanoTime());
    }
  }

  private boolean isPassable(LogCursor.@Nullable Item item) {
    if (item instanceof LogCursor.Arrival arrival) {
      LogCursor source = cursors.get(arrival.from());
      return source == null || source.hasPassed(arrival.departure());
    }
    return item instanceof LogCursor.Departure;
  }

  private long waypointsBefore(LogCursor cursor) {
    long index = next(cursor).token().getGlobalIndex();
    return waypoints.stream()
        .map(waypoint -> waypoint.get(cursor.name()))
        .filter(place -> place == null || place.getGlobalIndex() < index)
        .count();
  }

  /** A message that cannot be made stays next, so that it is never skipped. */
  private TrackedEventMessage<?> take(LogCursor cursor) {
    LogCursor.Message next = next(cursor);
    DomainEventMessage<?> message = next.factory().apply(next.token().getGlobalIndex());
    cursor.take();
    if (!spansLogs) {
      return new GenericTrackedDomainEventMessage<>(next.token(), message);
    }
    cursors.forEach(
        (name, each) -> {
          if (each.hasPassed(1)) {
            places.put(name, each.place());
          }
        });
    return new GenericTrackedDomainEventMessage<>(LogToken.of(places), message);
  }

  private static LogCursor.Message next(LogCursor cursor) {
    return (LogCursor.Message) requireNonNull(cursor.peek());
  }
}

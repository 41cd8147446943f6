package dev.docket.internal.bus;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.GapAwareTrackingToken;
import org.axonframework.eventhandling.MultiSourceTrackingToken;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Takes the earlier of the application's next event and Docket's, without blocking.
 *
 * <p>A stream trails its store, so an empty one does not show that the store has nothing earlier. A
 * saga would lose an event that overtook the one that starts it. So before an event passes an empty
 * stream, that stream's store is asked for its head, and for events in the gaps behind the head.
 */
final class TimeOrderedMerge implements AutoCloseable {
  /** Stored tokens hold the two sources' names, so those must not change. */
  static final String OWN = "own";

  static final String DOCKET = "docket";

  /** A stream never reaches its store's head if an upcaster drops the last event. */
  private static final Duration MAX_OWN_DELAY = Duration.ofSeconds(5);

  private final StreamableMessageSource<TrackedEventMessage<?>> own;
  private final @Nullable EventStorageEngine ownStorage;

  private final BlockingStream<TrackedEventMessage<?>> ownEvents;
  private final BlockingStream<TrackedEventMessage<?>> docketEvents;
  private final SourceChanges tail;
  private MultiSourceTrackingToken token;

  private Instant docketAskedAt = Instant.MIN;
  private @Nullable Object tailWhenOwnAsked;
  private @Nullable Object tailWhenGapsEmpty;
  private long ownHead = -1;
  private long ownDeadlineNanos;

  TimeOrderedMerge(
      StreamableMessageSource<TrackedEventMessage<?>> own,
      @Nullable EventStorageEngine ownStorage,
      StreamableMessageSource<TrackedEventMessage<?>> docket,
      SourceChanges tail,
      MultiSourceTrackingToken after) {
    this.own = own;
    this.ownStorage = ownStorage;

    this.tail = tail;
    token = after;
    // Docket's stream holds nothing until it is read, so it comes first in case the other fails.
    docketEvents = docket.openStream(after.getTokenForStream(DOCKET));
    ownEvents = own.openStream(after.getTokenForStream(OWN));
  }

  void onDocketEvent(Runnable callback) {
    docketEvents.setOnAvailableCallback(callback);
  }

  Optional<TrackedEventMessage<?>> poll() {
    TrackedEventMessage<?> docketNext = docketEvents.peek().orElse(null);
    TrackedEventMessage<?> ownNext = ownEvents.peek().orElse(null);
    if (ownNext == null) {
      return docketNext == null || ownIsBehind() ? Optional.empty() : take(DOCKET, docketEvents);
    }
    if (docketNext == null) {
      docketNext = docketEventBy(ownNext.getTimestamp());
    }
    return docketNext != null && docketNext.getTimestamp().isBefore(ownNext.getTimestamp())
        ? take(DOCKET, docketEvents)
        : take(OWN, ownEvents);
  }

  /** One answer of the store serves for all that Docket had committed when it was asked. */
  private boolean ownIsBehind() {
    Object now = tail.state().get();
    if (!now.equals(tailWhenOwnAsked)) {
      long head = position(own.createHeadToken());
      tailWhenOwnAsked = now;
      if (head != ownHead) {
        ownHead = head;
        ownDeadlineNanos = System.nanoTime() + MAX_OWN_DELAY.toNanos();
      }
    }
    TrackingToken reached = token.getTokenForStream(OWN);
    return position(reached) < ownHead
        ? System.nanoTime() - ownDeadlineNanos < 0
        : gapIsFilled(reached, now);
  }

  /**
   * In a JPA or JDBC store, a transaction that commits after one with a higher index leaves the
   * head where it was. Only the storage engine shows its event, since streams read from a cache.
   */
  private boolean gapIsFilled(@Nullable TrackingToken reached, Object tailNow) {
    if (ownStorage == null
        || !(reached instanceof GapAwareTrackingToken gapped && gapped.hasGaps())
        || tailNow.equals(tailWhenGapsEmpty)) {
      return false;
    }
    try (var unread = ownStorage.readEvents(reached, false)) {
      if (unread.findFirst().isPresent()) {
        return true;
      }
    }
    tailWhenGapsEmpty = tailNow;
    return false;
  }

  /** Reading Docket's head shows its stream what other nodes have committed. */
  private @Nullable TrackedEventMessage<?> docketEventBy(Instant time) {
    if (!time.isBefore(docketAskedAt)) {
      Instant now = Instant.now();
      tail.refresh().run();
      docketAskedAt = now;
    }
    return docketEvents.peek().orElse(null);
  }

  private Optional<TrackedEventMessage<?>> take(
      String source, BlockingStream<TrackedEventMessage<?>> events) {
    try {
      TrackedEventMessage<?> event = events.nextAvailable();
      token = token.advancedTo(source, event.trackingToken());
      return Optional.of(event.withTrackingToken(token));
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private static long position(@Nullable TrackingToken token) {
    return token == null ? -1 : token.position().orElse(-1);
  }

  @Override
  public void close() {
    docketEvents.close();
    ownEvents.close();
  }
}

package dev.docket.internal.bus;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.MultiSourceTrackingToken;
import org.axonframework.eventhandling.MultiStreamableMessageSource;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Docket's events and the application's own, merged by time, with the tokens of Axon's {@link
 * MultiStreamableMessageSource}. That would wait by polling, and let one store's events overtake
 * the other's. Here a commit on either side ends the wait.
 */
public final class MergedEventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  private static final int WATCH_MS = 100;

  private final StreamableMessageSource<TrackedEventMessage<?>> own;
  private final @Nullable EventStorageEngine ownStorage;
  private final StreamableMessageSource<TrackedEventMessage<?>> docket;
  private final MultiStreamableMessageSource tokens;
  private final SourceChanges tail;

  public MergedEventSource(
      StreamableMessageSource<TrackedEventMessage<?>> own,
      @Nullable EventStorageEngine ownStorage,
      StreamableMessageSource<TrackedEventMessage<?>> docket,
      SourceChanges tail) {
    this.own = own;
    this.ownStorage = ownStorage;
    this.docket = docket;
    this.tail = tail;
    tokens =
        MultiStreamableMessageSource.builder()
            .addMessageSource(TimeOrderedMerge.OWN, own)
            .addMessageSource(TimeOrderedMerge.DOCKET, docket)
            .build();
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    if (!((after == null ? createTailToken() : after) instanceof MultiSourceTrackingToken start)) {
      throw new IllegalArgumentException(
          "The processor's token is of another source. Give the processor a new name.");
    }
    TrackingToken ownHead = own.createHeadToken();
    var stream = new MergedStream(new TimeOrderedMerge(own, ownStorage, docket, tail, start));
    DaemonThreads.named("docket-merged-events").newThread(() -> stream.watch(ownHead)).start();
    return stream;
  }

  @Override
  public TrackingToken createTailToken() {
    return tokens.createTailToken();
  }

  @Override
  public TrackingToken createHeadToken() {
    return tokens.createHeadToken();
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return tokens.createTokenAt(time);
  }

  private final class MergedStream extends SignalledStream {
    private final TimeOrderedMerge events;

    MergedStream(TimeOrderedMerge events) {
      this.events = events;
      events.onDocketEvent(this::signal);
      onClose(events::close);
    }

    /**
     * Axon's own event store has no callback, so a second stream shows when it has more. Those
     * events are dropped: handing them over would let Docket's later ones overtake them.
     */
    void watch(@Nullable TrackingToken ownHead) {

      try (var watched = own.openStream(ownHead)) {
        // It also signals at the end of a run of events, which the other stream may see later.
        for (boolean wasBusy = true; !isClosed(); ) {
          boolean busy = watched.hasNextAvailable(WATCH_MS, TimeUnit.MILLISECONDS);
          if (busy) {
            watched.nextAvailable();
          }
          if (busy || wasBusy) {
            signal();
          }
          wasBusy = busy;
        }
      } catch (InterruptedException | RuntimeException failure) {
        fail(
            new IllegalStateException("The application's event store cannot be followed", failure));
      }
    }

    @Override
    protected Optional<TrackedEventMessage<?>> poll() {
      return events.poll();
    }
  }
}

package dev.docket.internal.delivery.subscription;

import dev.docket.internal.log.LogTail;
import dev.docket.internal.support.Threads;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.MultiStreamableMessageSource;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.messaging.StreamableMessageSource;
import org.jspecify.annotations.Nullable;

/**
 * Docket's events and the application's own, merged by time. Axon's {@link
 * MultiStreamableMessageSource} does the merging, but would wait for them by polling. Here a commit
 * on either side ends the wait.
 */
public final class MergedEventSource implements StreamableMessageSource<TrackedEventMessage<?>> {
  private static final int WATCH_MS = 100;

  private final StreamableMessageSource<TrackedEventMessage<?>> own;
  private final MultiStreamableMessageSource merged;
  private final LogTail tail;

  /** Stored tokens hold the two sources' names, so those must not change. */
  public MergedEventSource(
      StreamableMessageSource<TrackedEventMessage<?>> own,
      StreamableMessageSource<TrackedEventMessage<?>> docket,
      LogTail tail) {
    this.own = own;
    this.tail = tail;
    merged =
        MultiStreamableMessageSource.builder()
            .addMessageSource("own", own)
            .addMessageSource("docket", docket)
            .build();
  }

  @Override
  public BlockingStream<TrackedEventMessage<?>> openStream(@Nullable TrackingToken after) {
    TrackingToken ownHead = own.createHeadToken();
    var stream = new MergedStream(merged.openStream(after));
    Threads.named("docket-merged-events").newThread(() -> stream.watch(ownHead)).start();
    return stream;
  }

  @Override
  public TrackingToken createTailToken() {
    return merged.createTailToken();
  }

  @Override
  public TrackingToken createHeadToken() {
    return merged.createHeadToken();
  }

  @Override
  public TrackingToken createTokenAt(Instant time) {
    return merged.createTokenAt(time);
  }

  private final class MergedStream implements BlockingStream<TrackedEventMessage<?>> {
    private final BlockingStream<TrackedEventMessage<?>> events;
    private final Semaphore changes = new Semaphore(0);
    private volatile Runnable callback = () -> {};
    private volatile @Nullable RuntimeException watchFailure;
    private volatile boolean closed;

    MergedStream(BlockingStream<TrackedEventMessage<?>> events) {
      this.events = events;
    }

    /**
     * Axon's own event store has no callback, so a second stream shows when it has more. Those
     * events are dropped: handing them over would let Docket's later ones overtake them.
     */
    void watch(@Nullable TrackingToken ownHead) {
      Runnable unsubscribe = tail.onChange(this::signal);
      try (var watched = own.openStream(ownHead)) {
        // It also signals at the end of a run of events, which the other stream may see later.
        for (boolean wasBusy = true; !closed; ) {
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
        watchFailure =
            new IllegalStateException("The application's event store cannot be followed", failure);
      } finally {
        unsubscribe.run();
      }
    }

    private void signal() {
      if (changes.availablePermits() == 0) {
        changes.release();
      }
      callback.run();
    }

    /** A failure of the watch makes the processor open a new stream. */
    @Override
    public Optional<TrackedEventMessage<?>> peek() {
      RuntimeException failure = watchFailure;
      if (failure != null) {
        throw failure;
      }
      return events.peek();
    }

    @Override
    public boolean hasNextAvailable(int timeout, TimeUnit unit) throws InterruptedException {
      long deadline = System.nanoTime() + unit.toNanos(timeout);
      while (peek().isEmpty()) {
        long leftNanos = deadline - System.nanoTime();
        if (leftNanos <= 0 || !changes.tryAcquire(leftNanos, TimeUnit.NANOSECONDS)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public TrackedEventMessage<?> nextAvailable() throws InterruptedException {
      while (!hasNextAvailable(1, TimeUnit.SECONDS)) {
        if (closed) {
          throw new IllegalStateException("The stream is closed");
        }
      }
      return events.nextAvailable();
    }

    @Override
    public boolean setOnAvailableCallback(Runnable callback) {
      this.callback = callback;
      return true;
    }

    @Override
    public void close() {
      closed = true;
      callback = () -> {};
      events.close();
    }
  }
}

package dev.docket.internal.bus;

import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.jspecify.annotations.Nullable;

/** A stream that its processor's thread reads, and that another thread wakes. */
public abstract class SignalledStream implements BlockingStream<TrackedEventMessage<?>> {
  private final Semaphore changes = new Semaphore(0);
  private Optional<TrackedEventMessage<?>> next = Optional.empty();
  private volatile Runnable callback = () -> {};
  private volatile @Nullable RuntimeException failure;
  private volatile boolean closed;
  private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();

  /** Takes the next event, if there is one now. */
  protected abstract Optional<TrackedEventMessage<?>> poll();

  protected final void signal() {
    if (changes.availablePermits() == 0) {
      changes.release();
    }
    callback.run();
  }

  /** The next read throws it, which makes the processor open a new stream. */
  protected final void fail(RuntimeException cause) {
    failure = cause;
    signal();
  }

  /** Runs an action when the stream is closed, or now if it has been. */
  protected final void onClose(Runnable action) {
    closers.add(action);
    if (closed) {
      close();
    }
  }

  protected final boolean isClosed() {
    return closed;
  }

  @Override
  public final Optional<TrackedEventMessage<?>> peek() {
    RuntimeException failed = failure;
    if (failed != null) {
      throw failed;
    }
    if (next.isEmpty() && !closed) {
      next = poll();
    }
    return next;
  }

  @Override
  public final boolean hasNextAvailable(int timeout, TimeUnit unit) throws InterruptedException {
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
  public final TrackedEventMessage<?> nextAvailable() throws InterruptedException {
    while (!hasNextAvailable(1, TimeUnit.SECONDS)) {
      if (closed) {
        throw new IllegalStateException("The stream is closed");
      }
    }
    TrackedEventMessage<?> event = next.orElseThrow();
    next = Optional.empty();
    return event;
  }

  @Override
  public final boolean setOnAvailableCallback(Runnable callback) {
    this.callback = callback;
    return true;
  }

  @Override
  public final void close() {
    closed = true;
    callback = () -> {};
    for (Runnable action = closers.poll(); action != null; action = closers.poll()) {
      action.run();
    }
  }
}

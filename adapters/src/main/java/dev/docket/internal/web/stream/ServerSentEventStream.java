package dev.docket.internal.web.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.internal.support.Faults;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One client's stream of server-sent events. Its source is asked for more only when the connection
 * is writable, so a slow client holds no thread. The stream ends when the caller's token expires.
 */
public final class ServerSentEventStream implements WriteListener, AsyncListener {
  /** Keeps proxies from closing a quiet stream, and finds out about clients that have gone. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final EventStreams streams;
  private final EventSource source;
  private final Instant expiresAt;

  /** The calls of {@link #wake} that no send has yet answered. Above zero, a send is scheduled. */
  private final AtomicInteger wakes = new AtomicInteger();

  private final AtomicBoolean heartbeatDue = new AtomicBoolean(true);
  private final AtomicBoolean ended = new AtomicBoolean();
  private final List<Future<?>> timers = new CopyOnWriteArrayList<>();
  private volatile @Nullable AsyncContext asyncContext;
  private volatile @Nullable ServletOutputStream out;
  private boolean unflushed;

  ServerSentEventStream(EventStreams streams, EventSource source, Instant expiresAt) {
    this.streams = streams;
    this.source = source;
    this.expiresAt = expiresAt;
  }

  void open(HttpServletRequest request, HttpServletResponse response) throws IOException {
    source.open(this);
    response.setContentType("text/event-stream");
    response.setHeader("X-Accel-Buffering", "no");
    AsyncContext started = request.startAsync();
    started.setTimeout(0);
    started.addListener(this);
    asyncContext = started;
    started.getResponse().getOutputStream().setWriteListener(this);
    long lifeSeconds = Duration.between(Instant.now(), expiresAt).toSeconds();
    ScheduledExecutorService threads = streams.threads();
    timers.add(threads.schedule(this::end, lifeSeconds + 1, TimeUnit.SECONDS));
    long beat = HEARTBEAT.toSeconds();
    timers.add(
        threads.scheduleWithFixedDelay(this::requestHeartbeat, beat, beat, TimeUnit.SECONDS));
    if (ended.get()) {
      release();
    }
  }

  @Override
  public void onWritePossible() throws IOException {
    out = requireNonNull(asyncContext).getResponse().getOutputStream();
    wake();
  }

  /** The source may have more to send. It does not block. */
  void wake() {
    if (wakes.getAndIncrement() == 0) {
      streams.threads().execute(this::send);
    }
  }

  private void requestHeartbeat() {
    heartbeatDue.set(true);
    wake();
  }

  /** Asks the source once, so that a client that is far behind does not starve the others. */
  private void send() {
    int answered = wakes.get();
    try {
      if (flushIfWritable()) {
        write(source.next(this, heartbeatDue.getAndSet(false)));
      }
    } catch (IOException clientHasGone) {
      end();
    } catch (RuntimeException | Error failure) {
      if (!ended.get()) { // After the end, the container throws on any use of the response.
        Faults.report("An event stream was ended", failure);
      }
      end();
    }
    if (wakes.addAndGet(-answered) > 0) {
      streams.threads().execute(this::send);
    }
  }

  /** False if the stream has ended, or must wait for {@link #onWritePossible}. */
  private synchronized boolean flushIfWritable() throws IOException {
    ServletOutputStream stream = out;
    if (ended.get() || stream == null || !stream.isReady()) {
      return false;
    }
    if (unflushed) {
      unflushed = false;
      stream.flush();
    }
    return stream.isReady();
  }

  private void write(String text) throws IOException {
    if (!Instant.now().isBefore(expiresAt)) {
      return; // Its timer ends the stream, at a time that says nothing of what there was to send.
    }
    synchronized (this) {
      if (!text.isEmpty() && !ended.get()) {
        requireNonNull(out).write(text.getBytes(UTF_8));
        unflushed = true;
        flushIfWritable();
      }
    }
  }

  void end() {
    if (!ended.getAndSet(true)) {
      release();
    }
  }

  private void release() {
    streams.remove(this);
    source.close();
    timers.forEach(timer -> timer.cancel(false));
    AsyncContext open;
    synchronized (this) { // No write may be under way when the container takes the response back.
      open = asyncContext;
    }
    if (open != null) {
      complete(open);
    }
  }

  private static void complete(AsyncContext request) {
    try {
      request.complete();
    } catch (IllegalStateException completed) {
      // The container has already completed the request.
    }
  }

  @Override
  public void onError(Throwable failure) {
    end();
  }

  /** Unless it is completed here, even again, the container runs the application's error page. */
  @Override
  public void onError(AsyncEvent event) {
    end();
    complete(event.getAsyncContext());
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    end();
  }

  @Override
  public void onComplete(AsyncEvent event) {
    end();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}

package dev.docket.internal.web.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.effect.ReadBroadcasts;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Caller;
import dev.docket.internal.delivery.subscription.RealtimeBroadcaster;
import dev.docket.internal.json.Json;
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
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One client's stream of server-sent events. The next page is read from the log only when the
 * connection is writable, so a slow client holds no thread, uses one page of memory, and misses
 * nothing. The stream ends when the caller's token expires.
 */
public final class ServerSentEventStream
    implements RealtimeBroadcaster.Listener, WriteListener, AsyncListener {
  /** Keeps proxies from closing a quiet stream, and finds out about clients that have gone. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  /** No effect's name has a colon. */
  private static final String REWOUND = "docket:rewound";

  private final RealtimeBroadcaster broadcaster;
  private final Caller caller;
  private final Runnable releaseSlot;
  private final @Nullable String channel;
  private final AtomicBoolean sendScheduled = new AtomicBoolean();
  private final AtomicBoolean ended = new AtomicBoolean();
  private final List<Future<?>> timers = new CopyOnWriteArrayList<>();
  private volatile @Nullable AsyncContext asyncContext;
  private volatile boolean heartbeatDue = true;
  private volatile @Nullable ServletOutputStream out;
  private ServerSentEventId position;
  private boolean unflushed;

  public ServerSentEventStream(
      RealtimeBroadcaster broadcaster,
      Caller caller,
      @Nullable String channel,
      ServerSentEventId position,
      Runnable releaseSlot) {
    this.releaseSlot = releaseSlot;
    this.broadcaster = broadcaster;
    this.caller = caller;
    this.channel = channel;
    this.position = position;
  }

  public void open(HttpServletRequest request, HttpServletResponse response) throws IOException {
    try {
      broadcaster.addListener(caller.actor(), this);
      response.setContentType("text/event-stream");
      response.setHeader("X-Accel-Buffering", "no");
      AsyncContext started = request.startAsync();
      started.setTimeout(0);
      started.addListener(this);
      asyncContext = started;
      ServletOutputStream stream = started.getResponse().getOutputStream();
      stream.setWriteListener(this);
    } catch (IOException | RuntimeException failure) {
      end();
      throw failure;
    }
    long lifeSeconds = Duration.between(Instant.now(), caller.expiresAt()).toSeconds();
    ScheduledExecutorService threads = broadcaster.threads();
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

  @Override
  public void wake() {
    if (sendScheduled.compareAndSet(false, true)) {
      broadcaster.threads().execute(this::sendNextPage);
    }
  }

  private void requestHeartbeat() {
    heartbeatDue = true;
    wake();
  }

  /** Sends only one page, so that a client that is far behind does not starve the others. */
  private void sendNextPage() {
    sendScheduled.set(false);
    try {
      ServerSentEventId from = positionIfWritable();
      if (from != null) {
        sendFrom(from);
      }
    } catch (IOException clientHasGone) {
      end();
    } catch (RuntimeException | Error failure) {
      if (!ended.get()) { // After the end, the container throws on any use of the response.
        Faults.report("An event stream was ended", failure);
      }
      end(); // The client resumes from its last id.
    }
  }

  /** If the log has lost the client's position, tells the client and continues from the head. */
  private void sendFrom(ServerSentEventId from) throws IOException {
    try {
      var query = new ReadBroadcasts(caller.actor(), from.position(), channel, from.link());
      write(from, broadcaster.read(query), false);
    } catch (RefusedException refused) {
      if (!refused.problem().is(ErrorCode.NOT_FOUND)) {
        throw refused;
      }
      write(from, broadcaster.read(new ReadBroadcasts(caller.actor(), null, channel)), true);
    }
  }

  /** The position, or null if the stream has ended or must wait for {@link #onWritePossible}. */
  private synchronized @Nullable ServerSentEventId positionIfWritable() throws IOException {
    ServletOutputStream stream = out;
    if (ended.get() || stream == null || !stream.isReady()) {
      return null;
    }
    if (unflushed) {
      unflushed = false;
      stream.flush();
    }
    return stream.isReady() ? position : null;
  }

  private synchronized void write(ServerSentEventId from, ReadBroadcasts.Page page, boolean rewound)
      throws IOException {
    if (Instant.now().isAfter(caller.expiresAt())) {
      end();
    }
    if (!from.equals(positionIfWritable())) {
      wake(); // Another thread wrote first, and may have read less than this one.
      return;
    }
    var text = new StringBuilder();
    for (ReadBroadcasts.Broadcast event : page.broadcasts()) {
      text.append(
          event(new ServerSentEventId(event.position(), event.link()), event.name(), event));
    }
    position = ServerSentEventId.endOf(page);
    if (rewound) {
      var lost = Map.of("lostPosition", from.position(), "position", page.position());
      text.append(event(position, REWOUND, lost));
    }
    if (heartbeatDue) {
      heartbeatDue = false;
      text.append("id: ")
          .append(position.text())
          .append("\n\n"); // An id with no data only moves the client's position.
    }
    if (!text.isEmpty()) {
      requireNonNull(out).write(text.toString().getBytes(UTF_8));
      unflushed = true;
    }
    if (positionIfWritable() != null && page.more()) {
      wake();
    }
  }

  private static String event(ServerSentEventId id, String name, Object data) {
    return "id: " + id.text() + "\nevent: " + name + "\ndata: " + Json.text(data) + "\n\n";
  }

  @Override
  public void end() {
    if (!ended.getAndSet(true)) {
      release();
    }
  }

  private void release() {
    releaseSlot.run();
    broadcaster.removeListener(this);
    timers.forEach(timer -> timer.cancel(false));
    AsyncContext open;
    synchronized (this) { // No write may be under way when the container takes the response back.
      open = asyncContext;
    }
    try {
      if (open != null) {
        open.complete();
      }
    } catch (IllegalStateException completed) {
      // The container has already completed the request.
    }
  }

  @Override
  public void onError(Throwable failure) {
    end();
  }

  @Override
  public void onError(AsyncEvent event) {
    end();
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

package dev.docket.internal.web.stream;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Caller;
import dev.docket.internal.support.Threads;
import dev.docket.internal.web.http.ServerCapacity;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** A server's open streams of server-sent events, and the threads that they share. */
public final class EventStreams implements ApplicationListener<ContextClosedEvent> {
  private static final int THREADS = 4;

  private final ServerCapacity capacity;

  /** Each with the action that releases its slot. */
  private final Map<ServerSentEventStream, Runnable> open = new ConcurrentHashMap<>();

  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(THREADS, Threads.named("docket-realtime"));

  EventStreams(ServerCapacity capacity) {
    this.capacity = capacity;
    threads.setRemoveOnCancelPolicy(true);
    threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    threads.setRejectedExecutionHandler((work, stopped) -> {});
  }

  /** Answers the request with the source's events. The source is closed whatever happens. */
  public void serve(
      Caller caller, EventSource source, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    var stream = new ServerSentEventStream(this, source, caller.expiresAt());
    try {
      add(caller, stream);
      stream.open(request, response);
    } catch (IOException | RuntimeException failure) {
      stream.end();
      throw failure;
    }
  }

  private synchronized void add(Caller caller, ServerSentEventStream stream) {
    if (threads.isShutdown()) {
      throw ErrorCode.OVERLOADED.refusal("This node is stopping.");
    }
    open.put(stream, capacity.reserveStream(caller.actor()));
  }

  void remove(ServerSentEventStream stream) {
    Runnable release = open.remove(stream);
    if (release != null) {
      release.run();
    }
  }

  ScheduledExecutorService threads() {
    return threads;
  }

  /** A graceful shutdown would wait for the streams, which never end by themselves. */
  @Override
  public void onApplicationEvent(ContextClosedEvent stopping) {
    synchronized (this) {
      threads.shutdown();
    }
    open.keySet().forEach(ServerSentEventStream::end);
    Threads.drain(threads);
  }
}

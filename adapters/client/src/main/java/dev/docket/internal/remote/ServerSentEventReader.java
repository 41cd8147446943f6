package dev.docket.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.bus.DaemonThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows one of Docket's streams on a thread of its own. When the stream ends or breaks it
 * connects again, and it gives up only when that fails.
 */
final class ServerSentEventReader implements AutoCloseable {
  /** The server sends something every 15 s. */
  private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(45);

  private static final long RECONNECT_PAUSE_MS = 100;

  private final HttpTransport transport;
  private final Listener listener;
  private final Thread thread;
  private volatile @Nullable InputStream body;
  private volatile boolean closed;

  interface Listener {
    /** The call that opens the stream at the place that has been reached. */
    HttpCall call();

    /** Takes an event's {@code id}, {@code event} and {@code data}. The next one waits for it. */
    void onEvent(Map<String, String> fields) throws InterruptedException;
  }

  ServerSentEventReader(
      HttpTransport transport, Listener listener, Consumer<RuntimeException> onFailure) {
    this.transport = transport;
    this.listener = listener;
    thread = DaemonThreads.named("docket-client-stream").newThread(() -> follow(onFailure));
  }

  /** Opens the stream on the calling thread, which so gets any refusal. */
  InputStream connect() {
    Deadline deadline = transport.newDeadline();
    InputStream opened =
        transport.send(listener.call(), deadline, response -> Responses.stream(response, deadline));
    body = opened;
    return opened;
  }

  void start() {
    thread.start();
  }

  private void follow(Consumer<RuntimeException> onFailure) {
    try {
      InputStream first = body;
      read(first == null ? connect() : first);
      while (!closed && HttpTransport.pause(RECONNECT_PAUSE_MS)) {
        read(connect());
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException failure) {
      if (!closed) {
        onFailure.accept(failure);
      }
    }
  }

  private void read(InputStream stream) throws InterruptedException {
    var text = new InputStreamReader(new TimedBody(stream, () -> SILENCE_NANOS), UTF_8);
    try (var lines = new BufferedReader(text)) {
      Map<String, String> fields = new HashMap<>();
      for (String line; !closed && (line = lines.readLine()) != null; ) {
        int colon = line.indexOf(": ");
        if (colon > 0) {
          fields.put(line.substring(0, colon), line.substring(colon + 2));
        } else if (line.isEmpty() && !closed) {
          listener.onEvent(fields);
          fields = new HashMap<>();
        }
      }
    } catch (IOException broken) {
      // The next connection starts after the last whole event.
    }
  }

  @Override
  public void close() {
    closed = true;
    if (!thread.equals(Thread.currentThread())) {
      thread.interrupt();
    }
    InputStream open = body;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

package dev.docket.internal.admission.cluster;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A WebSocket client that reads only when it is asked to. */
public final class Socket implements WebSocket.Listener, AutoCloseable {
  final WebSocket link;
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final CompletableFuture<Integer> closed = new CompletableFuture<>();
  private final StringBuilder parts = new StringBuilder();

  public Socket(HttpClient http, String url, String token) {
    link =
        http.newWebSocketBuilder()
            .header("Authorization", "Bearer " + token)
            .buildAsync(URI.create(url.replaceFirst("http", "ws")), this)
            .join();
  }

  public void send(String message) {
    link.sendText(message, true).join();
  }

  JsonNode next() throws InterruptedException {
    return Json.parse(nextText());
  }

  public String nextText() throws InterruptedException {
    link.request(1);
    return requireNonNull(messages.poll(30, TimeUnit.SECONDS), "No message came");
  }

  int closeCode() throws Exception {
    link.request(Long.MAX_VALUE);
    return closed.get(30, TimeUnit.SECONDS);
  }

  @Override
  public void onOpen(WebSocket socket) {}

  @Override
  public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      messages.add(parts.toString());
      parts.setLength(0);
    } else {
      socket.request(1);
    }
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
    closed.complete(code);
    return null;
  }

  @Override
  public void onError(WebSocket socket, Throwable failure) {
    closed.completeExceptionally(failure);
  }

  @Override
  public void close() {
    link.abort();
  }
}

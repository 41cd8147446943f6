package dev.docket.rpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A connection's outgoing messages, in order. Adding never blocks, so no peer can hold up a shared
 * thread.
 */
final class Outbox {
  /** Room for a response or an event of each open request, and as many refusals again. */
  static final int MAX_WAITING = 4 * RpcConnection.MAX_OPEN;

  private final Peer peer;
  private final Runnable onBroken;
  private final Deque<Letter> waiting = new ArrayDeque<>();
  private boolean sending;
  private boolean closed;

  private record Letter(Supplier<Optional<JsonNode>> message, CompletableFuture<Void> done) {}

  Outbox(Peer peer, Runnable onBroken) {
    this.peer = peer;
    this.onBroken = onBroken;
  }

  /**
   * The supplier is called when the message reaches the head of the queue, and may return empty to
   * withdraw it. The future never fails: it completes once the message is written or dropped.
   */
  CompletableFuture<Void> add(Supplier<Optional<JsonNode>> message) {
    var letter = new Letter(message, new CompletableFuture<>());
    boolean idle;
    boolean full;
    synchronized (this) {
      if (closed) {
        return completedFuture(null);
      }
      waiting.add(letter);
      full = waiting.size() > MAX_WAITING;
      idle = !sending;
      sending = true;
    }
    if (full) {
      onBroken.run();
      peer.overrun();
    } else if (idle) {
      drain();
    }
    return letter.done();
  }

  void close() {
    List<Letter> dropped;
    synchronized (this) {
      closed = true;
      dropped = List.copyOf(waiting);
      waiting.clear();
    }
    dropped.forEach(letter -> letter.done().complete(null));
  }

  /** Loops while writes end at once, since a chain of callbacks would grow the stack. */
  private void drain() {
    for (Letter letter = next(); letter != null; letter = next()) {
      CompletableFuture<Void> written = write(letter);
      if (!written.isDone()) {
        var unused = written.thenRun(this::drain);
        return;
      }
    }
  }

  private CompletableFuture<Void> write(Letter letter) {
    return completedFuture(letter.message())
        .thenApply(Supplier::get)
        .thenCompose(
            message ->
                message.isEmpty()
                    ? completedFuture(true)
                    : peer.send(message.get()).thenApply(sent -> true))
        .exceptionally(failure -> false)
        .thenAccept(
            intact -> {
              if (!intact) {
                onBroken.run();
              }
              letter.done().complete(null);
            });
  }

  private synchronized @Nullable Letter next() {
    sending = !waiting.isEmpty();
    return waiting.poll();
  }
}

package dev.docket.internal.transport.rpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.docket.internal.json.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A connection's outgoing messages, in order. Adding never blocks, so no peer can hold up a shared
 * thread.
 */
final class SendQueue {
  /** Room for a response or an event of each open request, and as many refusals again. */
  static final int MAX_WAITING = 4 * RpcConnection.MAX_OPEN;

  private final RpcPeer peer;
  private final Runnable onBroken;
  private final Deque<QueuedMessage> waiting = new ArrayDeque<>();
  private boolean sending;
  private boolean closed;

  private record QueuedMessage(
      JsonNode message, BooleanSupplier wanted, CompletableFuture<Void> done) {}

  SendQueue(RpcPeer peer, Runnable onBroken) {
    this.peer = peer;
    this.onBroken = onBroken;
  }

  /**
   * The future never fails: it completes once the message is written or dropped.
   *
   * @param wanted asked when the message reaches the head of the queue; false drops it
   */
  CompletableFuture<Void> add(JsonNode message, BooleanSupplier wanted) {
    var queued = new QueuedMessage(message, wanted, new CompletableFuture<>());
    boolean idle;
    boolean full;
    synchronized (this) {
      if (closed) {
        return completedFuture(null);
      }
      waiting.add(queued);
      full = waiting.size() > MAX_WAITING;
      idle = !sending;
      sending = true;
    }
    if (full) {
      onBroken.run();
      peer.onOverrun();
    } else if (idle) {
      drain();
    }
    return queued.done();
  }

  /** Completes once the messages added so far are written or dropped. */
  CompletableFuture<Void> drained() {
    return add(Json.NODES.missingNode(), () -> false);
  }

  void close() {
    List<QueuedMessage> dropped;
    synchronized (this) {
      closed = true;
      dropped = List.copyOf(waiting);
      waiting.clear();
    }
    dropped.forEach(queued -> queued.done().complete(null));
  }

  /** Loops while writes end at once, since a chain of callbacks would grow the stack. */
  private void drain() {
    for (QueuedMessage queued = next(); queued != null; queued = next()) {
      CompletableFuture<Void> written = write(queued);
      if (!written.isDone()) {
        var unused = written.thenRun(this::drain);
        return;
      }
    }
  }

  private CompletableFuture<Void> write(QueuedMessage queued) {
    return completedFuture(queued.wanted())
        .thenCompose(
            wanted ->
                wanted.getAsBoolean()
                    ? peer.send(queued.message()).thenRun(() -> {})
                    : completedFuture(null))
        .handle(
            (written, failure) -> {
              if (failure != null) {
                onBroken.run();
              }
              queued.done().complete(null);
              return null;
            });
  }

  private synchronized @Nullable QueuedMessage next() {
    sending = !waiting.isEmpty();
    return waiting.poll();
  }
}

package dev.docket.internal.node.forwarding;

import dev.docket.internal.log.writer.CallbackRunner;
import dev.docket.internal.node.Node;
import dev.docket.internal.node.channel.PeerChannel;
import dev.docket.internal.node.channel.PeerMessage;
import dev.docket.internal.node.channel.PeerMessage.Kind;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * One connection to the lease's holder, with the commands that await its replies. Callers'
 * callbacks never run on the thread that reads, since one may wait for a later reply.
 */
final class HolderConnection {
  private final Node holder;
  private final PeerChannel channel;
  private final CallbackRunner callbacks;
  private final Map<Long, CompletableFuture<Optional<PeerMessage>>> unanswered =
      new LinkedHashMap<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private long lastId;
  private volatile boolean retired;

  HolderConnection(Node holder, PeerChannel channel, Executor threads) {
    this.holder = holder;
    this.channel = channel;
    callbacks = new CallbackRunner(threads);
  }

  Node holder() {
    return holder;
  }

  boolean takesCommands() {
    return !retired;
  }

  /** Completes with the reply, or empty if the connection ends first. */
  synchronized CompletableFuture<Optional<PeerMessage>> send(Kind kind, byte[] body) {
    if (retired) {
      return CompletableFuture.completedFuture(Optional.of(PeerMessage.empty(Kind.DECLINED, 0)));
    }
    var reply = new CompletableFuture<Optional<PeerMessage>>();
    unanswered.put(++lastId, reply);
    channel.send(new PeerMessage(kind, lastId, body));
    return reply;
  }

  /** Reads replies until the connection ends. */
  void run() {
    callbacks.start();
    try {
      channel.run(this::receive, callbacks::runAsync);
    } finally {
      for (var reply : abandon()) {
        callbacks.add(() -> reply.complete(Optional.empty()));
      }
      callbacks.runAsync();
      callbacks.close();
      ended.complete(true);
    }
  }

  /** Takes no more commands, and closes once those under way are answered. */
  synchronized void retire() {
    retired = true;
    if (unanswered.isEmpty()) {
      channel.close();
    }
  }

  /** Gives the commands under way this long, and then counts them as lost. */
  void close(Duration limit) {
    retire();
    var unused =
        ended.copy().completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS).join();
    abort();
    ended.join();
  }

  void abort() {
    channel.close();
  }

  private synchronized void receive(PeerMessage message) {
    var reply = unanswered.remove(message.id());
    if (reply != null) {
      callbacks.add(() -> reply.complete(Optional.of(message)));
    }
    if (retired) {
      retire();
    }
  }

  private synchronized List<CompletableFuture<Optional<PeerMessage>>> abandon() {
    retired = true;
    var left = List.copyOf(unanswered.values());
    unanswered.clear();
    return left;
  }
}

package dev.docket.internal.node.forwarding;

import dev.docket.action.ExecuteActions;
import dev.docket.internal.json.Json;
import dev.docket.internal.node.Node;
import dev.docket.internal.node.Roster;
import dev.docket.internal.node.WriterLease;
import dev.docket.internal.node.channel.Handshake;
import dev.docket.internal.node.channel.PeerChannel;
import dev.docket.internal.node.channel.PeerMessage;
import dev.docket.internal.node.channel.PeerMessage.Kind;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.store.WriteBehind;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles the commands that other nodes forward. Their own nodes have applied the rate limits and
 * counted them. It declines what it cannot read, and everything while it lacks the lease.
 */
public final class CommandReceiver implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CommandReceiver.class);
  private static final int MAX_HANDSHAKES = 32;
  private static final int MAX_CHECKING_THREADS = 64;

  /** Time for a live node to see the lease move, and to have its commands answered. */
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(3);

  private final WriterLease lease;
  private final LocalWriter writer;
  private final WriteBehind writeBehind;
  private final Handshake handshake;
  private final Semaphore handshakes = new Semaphore(MAX_HANDSHAKES);

  /** Each open channel, and its end. */
  private final Map<PeerChannel, CompletableFuture<Boolean>> open = new ConcurrentHashMap<>();

  /** For commands whose checks may be slow, such as verifying a graph. */
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_CHECKING_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Threads.named("docket-forwarded"));

  public CommandReceiver(WriterLease lease, LocalWriter writer, WriteBehind writeBehind) {
    this.writeBehind = writeBehind;
    this.lease = lease;
    this.writer = writer;
    handshake = new Handshake(lease.self().id(), lease.key());
  }

  /** Serves a connection on the calling thread until it ends. The caller then closes it. */
  public void serve(PeerSocket socket) {
    authenticate(socket).ifPresent(this::serve);
  }

  private void serve(PeerChannel channel) {
    var ended = new CompletableFuture<Boolean>();
    open.put(channel, ended);
    try {
      channel.run(message -> receive(channel, message), () -> {});
    } finally {
      open.remove(channel);
      ended.complete(true);
    }
  }

  private Optional<PeerChannel> authenticate(PeerSocket socket) {
    if (!handshakes.tryAcquire()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          handshake.answer(
              socket, id -> find(lease.roster(), id).or(() -> find(lease.renew(), id))));
    } catch (IOException | RuntimeException unproven) {
      LOG.debug("A caller did not prove that it is a node", unproven);
      return Optional.empty();
    } finally {
      handshakes.release();
    }
  }

  private static Optional<Node> find(Roster roster, UUID id) {
    return roster.live().stream().filter(node -> node.id().equals(id)).findFirst();
  }

  private void receive(PeerChannel channel, PeerMessage message) {
    if (message.kind() == Kind.CATCH_UP) {
      var unused =
          writeBehind
              .catchUpForPeer()
              .whenComplete(
                  (done, failure) -> channel.send(PeerMessage.empty(Kind.ANSWER, message.id())));
    } else if (message.kind() != Kind.COMMAND || !lease.isHeld() || !begin(channel, message)) {
      channel.send(PeerMessage.empty(Kind.DECLINED, message.id()));
    }
  }

  private boolean begin(PeerChannel channel, PeerMessage message) {
    ForwardedCommand command;
    try {
      command = ForwardedCommand.decode(message.body());
    } catch (IOException | RuntimeException unreadable) {
      return false;
    }
    if (command.command() instanceof ExecuteActions) {
      handle(channel, message.id(), command);
      return true;
    }
    try {
      threads.execute(() -> handle(channel, message.id(), command));
      return true;
    } catch (RejectedExecutionException busy) {
      return false;
    }
  }

  private void handle(PeerChannel channel, long id, ForwardedCommand command) {
    var unused =
        writer
            .handle(command, () -> channel.isClosed() || !lease.isHeld())
            .handle(
                (answer, failure) ->
                    failure == null
                        ? new PeerMessage(Kind.ANSWER, id, Json.bytes(answer))
                        : new PeerMessage(Kind.PROBLEM, id, Json.bytes(Faults.problem(failure))))
            .whenComplete(
                (reply, unwritable) -> {
                  if (unwritable == null) {
                    channel.send(reply);
                  } else {
                    channel.close(); // The sender would otherwise wait for ever.
                  }
                });
  }

  /** Once the lease is given up: waits a moment for the other nodes to leave, then drops them. */
  public void drain() {
    CompletableFuture.allOf(open.values().toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, DRAIN_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    open.keySet().forEach(PeerChannel::close);
  }

  @Override
  public void close() {
    drain();
    Threads.drain(threads);
  }
}

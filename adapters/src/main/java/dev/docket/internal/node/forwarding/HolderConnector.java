package dev.docket.internal.node.forwarding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.docket.internal.node.Node;
import dev.docket.internal.node.WriterLease;
import dev.docket.internal.node.channel.Handshake;
import dev.docket.internal.node.channel.PeerMessage;
import dev.docket.internal.node.channel.PeerNetwork;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.internal.store.WriteBehind;
import dev.docket.internal.support.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a connection to the lease's holder, whenever that is another node which has this one's
 * adapters. No command waits for it to connect.
 */
public final class HolderConnector implements WriteBehind.Holder, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HolderConnector.class);

  /** A holder that has died fails fewer attempts than this before its lease ends. */
  private static final int FAILURES_BEFORE_WARNING = 8;

  /** Once it has warned, it tries at every so many heartbeats. */
  private static final int BEATS_BETWEEN_ATTEMPTS = 8;

  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);
  private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(2);

  private final WriterLease lease;
  private final PeerNetwork network;
  private final Handshake handshake;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("docket-forwarder"));
  private final Set<HolderConnection> open = ConcurrentHashMap.newKeySet();

  private volatile @Nullable HolderConnection current;
  private @Nullable UUID holderId;
  private @Nullable Object attempt;
  private int failures;
  private int beatsToSkip;
  private boolean closed;

  public HolderConnector(WriterLease lease, PeerNetwork network) {
    this.lease = lease;
    this.network = network;
    handshake = new Handshake(lease.self().id(), lease.key());
  }

  /** The node to which commands are going, if they are going to another. */
  public Optional<Node> holder() {
    return connection().map(HolderConnection::holder);
  }

  @Override
  public boolean isConnected() {
    return connection().isPresent();
  }

  @Override
  public CompletableFuture<?> askToCatchUp() {
    return connection()
        .map(holder -> holder.send(PeerMessage.Kind.CATCH_UP, new byte[0]))
        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()))
        .completeOnTimeout(Optional.empty(), CATCH_UP_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
  }

  Optional<HolderConnection> connection() {
    return Optional.ofNullable(current).filter(HolderConnection::takesCommands);
  }

  /** Brings the connection in line with the last roster. It does not block. */
  public synchronized void follow() {
    Node self = lease.self();
    Node holder = lease.roster().holder().filter(node -> !node.id().equals(self.id())).orElse(null);
    if (holder == null || !holder.id().equals(holderId)) {
      forgetHolder();
      if (holder != null && !holder.hasAdaptersOf(self)) {
        Set<String> lacking = new TreeSet<>(self.adapters());
        lacking.removeAll(holder.adapters());
        LOG.warn("The writer lacks {}, so this node writes for itself, which is slower", lacking);
      }
    }
    holderId = holder == null ? null : holder.id();
    // A holder that has lost the database may go on pinging, but cannot answer.
    Set<UUID> lapsed = lease.roster().lapsed().stream().map(Node::id).collect(toSet());
    open.stream().filter(it -> lapsed.contains(it.holder().id())).forEach(HolderConnection::abort);
    if (holder != null
        && holder.hasAdaptersOf(self)
        && attempt == null
        && !closed
        && beatsToSkip-- <= 0) {
      var own = new Object();
      attempt = own;
      threads.execute(() -> connect(holder, own));
    }
  }

  private void forgetHolder() {
    if (current != null) {
      current.retire();
    }
    current = null;
    attempt = null;
    failures = 0;
    beatsToSkip = 0;
  }

  /** An attempt lasts as long as its connection. */
  private void connect(Node holder, Object own) {
    Exception failure = null;
    try {
      PeerSocket socket = network.connect(requireNonNull(holder.address()), holder.id());
      Closeable closer = socket.closer();
      try (closer) {
        serve(new HolderConnection(holder, handshake.call(socket, holder), threads), own);
      }
    } catch (IOException | RuntimeException unreachable) {
      failure = unreachable;
    } finally {
      ended(holder, own, failure);
    }
  }

  private void serve(HolderConnection connection, Object own) {
    if (adopt(connection, own)) {
      try {
        connection.run();
      } finally {
        open.remove(connection);
      }
    }
  }

  private synchronized boolean adopt(HolderConnection connection, Object own) {
    if (!own.equals(attempt)) {
      return false;
    }
    if (failures >= FAILURES_BEFORE_WARNING) {
      LOG.info(
          "The writer at {} answers, and takes this node's commands",
          connection.holder().address());
    }
    failures = 0;
    current = connection;
    return open.add(connection);
  }

  private synchronized void ended(Node holder, Object own, @Nullable Exception failure) {
    if (own.equals(attempt)) {
      attempt = null;
      if (failure != null && ++failures == FAILURES_BEFORE_WARNING) {
        LOG.warn(
            "The writer cannot be reached at {}, so this node writes for itself, which is slower."
                + " Give the writer a docket.node.url that other nodes can reach. Cause: {}",
            holder.address(),
            failure.toString());
      }
      beatsToSkip = failures < FAILURES_BEFORE_WARNING ? 0 : BEATS_BETWEEN_ATTEMPTS;
    }
  }

  /** Waits a while for the commands that are under way. Any that is left counts as lost. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      forgetHolder();
    }
    open.forEach(connection -> connection.close(DRAIN_LIMIT));
    Threads.drain(threads);
  }
}

package dev.docket.internal.assembly;

import dev.docket.error.StartupException;
import dev.docket.internal.node.NodeAddress;
import dev.docket.internal.node.channel.PeerAcceptor;
import dev.docket.internal.node.channel.PeerListener;
import dev.docket.internal.node.channel.PeerSocket;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.NodeSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one address at which other nodes reach all of this node's logs. */
public final class PeerEndpoint implements PeerAcceptor, AutoCloseable {
  private final DocketSettings settings;
  private final NodeSettings node;
  private final List<ForwardingFeature> logs = new CopyOnWriteArrayList<>();
  private @Nullable PeerListener listener;
  private @Nullable URI address;

  PeerEndpoint(DocketSettings settings) {
    this.settings = settings;
    node = settings.adapter(NodeSettings.class).orElse(NodeSettings.DEFAULT);
  }

  /** Opens the port that the settings ask for, if any. */
  void start(Logs all) {
    all.onOpen(log -> log.forwarding().ifPresent(this::add));
    node.listenAddress().ifPresent(this::listen);
  }

  /** Says where the HTTP server takes {@code PeerRoute}'s requests. */
  public synchronized void servedAt(String scheme, InetSocketAddress bound, String path) {
    if (listener == null) {
      advertise(scheme, bound, path);
    }
  }

  /** Lets this node hold leases. */
  public synchronized void advertise(URI reachable) {
    address = reachable;
    logs.forEach(log -> log.advertise(reachable));
  }

  /** Hands the leases over, and waits a moment for the commands that were forwarded here. */
  public synchronized void withdraw() {
    if (address != null) {
      address = null;
      logs.forEach(log -> log.advertise(null));
      logs.forEach(ForwardingFeature::drain);
    }
  }

  @Override
  public Optional<Consumer<PeerSocket>> receiver(String nodeId) {
    return logs.stream().flatMap(log -> log.receiver(nodeId).stream()).findFirst();
  }

  private synchronized void add(ForwardingFeature log) {
    logs.add(log);
    if (address != null) {
      log.advertise(address);
    }
  }

  private synchronized void listen(InetSocketAddress wanted) {
    try {
      listener = new PeerListener(wanted, this);
      advertise("http", new InetSocketAddress(wanted.getAddress(), listener.port()), "");
    } catch (IOException failure) {
      throw new StartupException(
          "Cannot listen on %s: %s. Choose another docket.node.listen."
              .formatted(node.listen(), failure.getMessage()),
          failure);
    }
  }

  private void advertise(String scheme, InetSocketAddress bound, String path) {
    node.advertisedAddress()
        .or(
            () ->
                Stream.concat(Stream.of(settings.location()), settings.logs().values().stream())
                    .filter(Location.Postgres.class::isInstance)
                    .findFirst()
                    .map(shared -> NodeAddress.of(scheme, bound, path, (Location.Postgres) shared)))
        .ifPresent(this::advertise);
  }

  @Override
  public synchronized void close() {
    withdraw();
    if (listener != null) {
      listener.close();
    }
  }
}

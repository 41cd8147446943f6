package dev.docket.internal.node;

import static java.util.Objects.requireNonNull;

import dev.docket.jdbc.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The address that a node advertises if it is given none. */
public final class NodeAddress {
  private static final Logger LOG = LoggerFactory.getLogger(NodeAddress.class);

  private NodeAddress() {}

  /**
   * Where the node listens. If that is on every interface, it takes the one towards the database.
   */
  public static URI of(
      String scheme, InetSocketAddress bound, String path, Location.Postgres database) {
    InetAddress host =
        bound.getAddress().isAnyLocalAddress() ? towards(database) : bound.getAddress();
    try {
      String literal = host.getHostAddress().replaceFirst("%.*", "");
      return new URI(scheme, null, literal, bound.getPort(), path, null, null);
    } catch (URISyntaxException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }

  /** Connecting a datagram socket chooses a route and sends nothing. */
  private static InetAddress towards(Location.Postgres database) {
    Properties url = requireNonNull(Driver.parseURL(database.jdbcUrl(), null));
    String host = requireNonNull(PGProperty.PG_HOST.getOrDefault(url)).split(",", 2)[0];
    String port = requireNonNull(PGProperty.PG_PORT.getOrDefault(url)).split(",", 2)[0];
    try (var probe = new DatagramSocket()) {
      probe.connect(InetAddress.getByName(host), Integer.parseInt(port));
      // A pooler or proxy beside the node says nothing about the way to other machines.
      return probe.getLocalAddress().isLoopbackAddress()
          ? InetAddress.getLocalHost()
          : probe.getLocalAddress();
    } catch (IOException | UncheckedIOException unknown) {
      LOG.debug("This machine's address is not known", unknown);
      return InetAddress.getLoopbackAddress();
    }
  }
}

package dev.docket.runtime;

import dev.docket.error.StartupException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How other nodes reach this one with the commands that they forward, as under {@code docket.node}.
 * Without Spring, pass it to {@code DocketSettings.with}.
 *
 * @param listen {@code HOST:PORT} of a port to open for them, in place of the HTTP server's. Port 0
 *     takes a free one
 * @param url where they reach this node, if not where it listens
 */
public record NodeSettings(@Nullable String listen, @Nullable String url) {
  /** Opens no port. */
  public static final NodeSettings DEFAULT = new NodeSettings(null, null);

  private static final int MAX_PORT = 65_535;

  public NodeSettings {
    listen = listen == null || listen.isBlank() ? null : listen.strip();
    url = url == null || url.isBlank() ? null : url.strip();
    if (listen != null
        && parse("http://" + listen)
            .filter(uri -> uri.getPort() >= 0 && uri.getRawPath().isEmpty())
            .isEmpty()) {
      throw new StartupException("docket.node.listen must be HOST:PORT, such as 0.0.0.0:8081.");
    }
    if (url != null && parse(url).filter(uri -> uri.getPort() != 0).isEmpty()) {
      throw new StartupException(
          "docket.node.url must be an http or https URL with no user or query, such as http://10.0.0.5:8080.");
    }
  }

  public static NodeSettings listening(String hostAndPort) {
    return new NodeSettings(hostAndPort, null);
  }

  public Optional<InetSocketAddress> listenAddress() {
    return Optional.ofNullable(listen)
        .flatMap(given -> parse("http://" + given))
        .map(uri -> new InetSocketAddress(uri.getHost(), uri.getPort()));
  }

  public Optional<URI> advertisedAddress() {
    return Optional.ofNullable(url).flatMap(NodeSettings::parse);
  }

  private static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text))
          .filter(uri -> uri.getScheme() != null && uri.getScheme().matches("(?i)https?"))
          .filter(uri -> uri.getHost() != null && uri.getPort() <= MAX_PORT)
          .filter(uri -> uri.getUserInfo() == null)
          .filter(uri -> uri.getQuery() == null && uri.getFragment() == null);
    } catch (URISyntaxException malformed) {
      return Optional.empty();
    }
  }
}

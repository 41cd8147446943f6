package dev.docket.internal.assembly.spring;

import dev.docket.internal.assembly.PeerEndpoint;
import java.net.InetSocketAddress;
import java.util.stream.Stream;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;

/**
 * Advertises the HTTP server to other nodes once its port is open, and hands the leases over before
 * it closes.
 */
public final class PeerAddressLifecycle implements SmartLifecycle {
  private final PeerEndpoint peers;
  private final Environment settings;
  private final String basePath;
  private volatile boolean running;

  public PeerAddressLifecycle(PeerEndpoint peers, Environment settings, String basePath) {
    this.peers = peers;
    this.settings = settings;
    this.basePath = basePath;
  }

  /** The scheme of Boot's embedded server. */
  public static String scheme(Environment settings) {
    boolean secure =
        settings.getProperty("server.ssl.enabled", Boolean.class, true)
            && Stream.of("bundle", "certificate", "key-store")
                .anyMatch(key -> settings.containsProperty("server.ssl." + key));
    return secure ? "https" : "http";
  }

  @Override
  public void start() {
    Integer port = settings.getProperty("local.server.port", Integer.class);
    if (port != null && port > 0) {
      String context = settings.getProperty("server.servlet.context-path", "");
      peers.servedAt(
          scheme(settings),
          new InetSocketAddress(settings.getProperty("server.address", "0.0.0.0"), port),
          context.replaceFirst("/$", "") + basePath);
    }
    running = true;
  }

  @Override
  public void stop() {
    peers.withdraw();
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }
}

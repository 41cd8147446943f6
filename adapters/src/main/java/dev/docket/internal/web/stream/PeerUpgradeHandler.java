package dev.docket.internal.web.stream;

import dev.docket.internal.node.channel.PeerSocket;
import jakarta.servlet.http.HttpUpgradeHandler;
import jakarta.servlet.http.WebConnection;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves another node's connection on one of the container's threads. The container instantiates
 * the class.
 */
public final class PeerUpgradeHandler implements HttpUpgradeHandler {
  private static final Logger LOG = LoggerFactory.getLogger(PeerUpgradeHandler.class);

  private volatile Consumer<PeerSocket> receiver = socket -> {};

  public void serveWith(Consumer<PeerSocket> receiver) {
    this.receiver = receiver;
  }

  /**
   * The servlet API cannot break off a read from another thread. So a channel that this side closes
   * ends at the peer's next ping.
   */
  @Override
  public void init(WebConnection connection) {
    try {
      try {
        receiver.accept(
            new PeerSocket(connection.getInputStream(), connection.getOutputStream(), () -> {}));
      } finally {
        connection.close();
      }
    } catch (Exception ended) {
      LOG.debug("A node's connection did not end cleanly", ended);
    }
  }

  @Override
  public void destroy() {}
}

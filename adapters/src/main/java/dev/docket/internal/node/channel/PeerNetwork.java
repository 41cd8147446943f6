package dev.docket.internal.node.channel;

import java.io.IOException;
import java.net.URI;
import java.util.UUID;

/** How a node reaches another. A simulation puts its own among the settings' adapters. */
public interface PeerNetwork {
  /**
   * Connects to the node of that id. A read from the result fails once the node has been silent for
   * {@link dev.docket.internal.node.Roster#TIME_TO_LIVE}.
   */
  PeerSocket connect(URI address, UUID node) throws IOException;
}

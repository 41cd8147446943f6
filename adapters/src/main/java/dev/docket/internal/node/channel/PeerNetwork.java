package dev.docket.internal.node.channel;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.UUID;

/** How a node reaches another. A simulation puts its own among the settings' adapters. */
public interface PeerNetwork {
  /** Shorter than the lease, so that a node has begun to write by the time that it takes over. */
  Duration SILENCE_LIMIT = Duration.ofSeconds(1);

  /** Connects to the node of that id. A read from the result fails after {@link #SILENCE_LIMIT}. */
  PeerSocket connect(URI address, UUID node) throws IOException;
}

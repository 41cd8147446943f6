package dev.docket.internal.node.channel;

import java.util.Optional;
import java.util.function.Consumer;

/** The side of a node that other nodes connect to. */
public interface PeerAcceptor {
  /**
   * What serves a connection until it ends, or empty if the id is not this node's in any of its
   * logs.
   */
  Optional<Consumer<PeerSocket>> receiver(String nodeId);
}

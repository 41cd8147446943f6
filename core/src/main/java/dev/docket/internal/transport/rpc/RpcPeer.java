package dev.docket.internal.transport.rpc;

import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** The sending side of a transport. */
public interface RpcPeer {
  /** Starts to write one message, without blocking. The next waits until this one's future ends. */
  CompletableFuture<?> send(JsonNode message);

  /**
   * Called when the connection is closed because the peer sends requests and does not read the
   * responses.
   */
  default void onOverrun() {}
}

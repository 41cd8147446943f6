package dev.docket.rpc;

import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** The sending side of a transport. */
public interface Peer {
  /** Starts to write one message, without blocking. The next waits until this one's future ends. */
  CompletableFuture<?> send(JsonNode message);

  /** The connection has given up on a peer that sends requests and does not read the answers. */
  default void overrun() {}
}

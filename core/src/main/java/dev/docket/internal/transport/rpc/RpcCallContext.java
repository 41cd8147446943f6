package dev.docket.internal.transport.rpc;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The context of one call on a connection. A method uses it to check for cancellation or to start a
 * subscription.
 */
public final class RpcCallContext {
  private volatile boolean cancelled;
  private volatile @Nullable Feed feed;

  /** A subscription's notifications. */
  public interface Feed {
    String id();

    /** Called once the response has been written. */
    void start(Channel channel);

    /** Completes once all that has happened by now has been sent. */
    CompletableFuture<Void> caughtUp();

    void close();
  }

  /** Sends a feed's notifications to the peer. */
  public interface Channel {
    /** Completes once it is written. A feed waits for that before it sends more. */
    CompletableFuture<Void> send(String method, JsonNode params);

    /**
     * Sends the last notification, after which the subscription no longer counts against the
     * connection's limit.
     */
    void end(String method, JsonNode params);
  }

  RpcCallContext() {}

  /** Whether the caller has abandoned the call, or the connection has ended. */
  public boolean isCancelled() {
    return cancelled;
  }

  /** Makes the call's response the start of a subscription. */
  public void subscribe(Feed feed) {
    this.feed = feed;
  }

  void cancel() {
    cancelled = true;
  }

  @Nullable Feed feed() {
    return feed;
  }
}

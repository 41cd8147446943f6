package dev.docket.internal.transport.rpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One peer's requests and subscriptions, over any transport. It refuses an id that is in flight and
 * too many open requests, and handles the notifications that cancel a request or a subscription.
 */
public final class RpcConnection implements AutoCloseable {
  /** Requests in flight and open subscriptions, together. */
  public static final int MAX_OPEN = 256;

  private final BiFunction<RpcCallContext, RpcMessage.Call, CompletableFuture<ObjectNode>>
      responder;
  private final CancelPolicy cancelPolicy;
  private final SendQueue sendQueue;
  private final Map<JsonNode, RpcCallContext> inFlight = new HashMap<>();
  private final Map<String, RpcCallContext.Feed> feeds = new HashMap<>();
  private boolean closed;

  /**
   * Cancelled requests that are still running. Their ids may be reused, but they still count
   * against {@link #MAX_OPEN}.
   */
  private int abandoned;

  /** Whether a transport supports {@code $/cancelRequest}. */
  public enum CancelPolicy {
    HONOURED,
    REFUSED
  }

  /** The responder gives whole responses and never fails, as {@link RpcResponse#to} does. */
  public RpcConnection(
      BiFunction<RpcCallContext, RpcMessage.Call, CompletableFuture<ObjectNode>> responder,
      RpcPeer peer,
      CancelPolicy cancelPolicy) {
    this.responder = responder;
    this.cancelPolicy = cancelPolicy;
    this.sendQueue = new SendQueue(peer, this::close);
  }

  /** Takes one message. The future completes once its answer, if it gets one, has been written. */
  public CompletableFuture<Void> receive(RpcMessage message) {
    if (message instanceof RpcMessage.Call call) {
      return call(call);
    }
    if (message instanceof RpcMessage.Invalid invalid) {
      return send(RpcResponse.error(invalid.error()));
    }
    return handleNotification((RpcMessage.Notification) message)
        ? completedFuture(null)
        : send(RpcResponse.error(RpcError.INVALID_REQUEST));
  }

  /** Completes once every subscription has been sent all that has happened by now. */
  public CompletableFuture<Void> flush() {
    return CompletableFuture.allOf(
            openFeeds().stream()
                .map(RpcCallContext.Feed::caughtUp)
                .toArray(CompletableFuture<?>[]::new))
        .thenCompose(caughtUp -> sendQueue.drained());
  }

  /** Ends the subscriptions, and cancels what has not committed yet. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      inFlight.values().forEach(RpcCallContext::cancel);
    }
    openFeeds().forEach(feed -> endFeed(feed.id()));
    sendQueue.close();
  }

  public synchronized boolean isClosed() {
    return closed;
  }

  private CompletableFuture<Void> call(RpcMessage.Call call) {
    var context = new RpcCallContext();
    RpcError refusal = register(call.id(), context);
    if (refusal != null) {
      return send(RpcResponse.error(call.id(), refusal));
    }
    return responder
        .apply(context, call)
        .thenCompose(response -> sendQueue.add(response, () -> releaseId(call.id(), context)))
        .thenRun(() -> startFeed(context));
  }

  private synchronized @Nullable RpcError register(JsonNode id, RpcCallContext context) {
    if (inFlight.containsKey(id)) {
      return RpcError.DUPLICATE_REQUEST_ID;
    }
    if (closed || inFlight.size() + feeds.size() + abandoned >= MAX_OPEN) {
      return RpcError.SERVER_BUSY;
    }
    inFlight.put(id, context);
    return null;
  }

  /**
   * Frees the id just before its response is written, so that a peer which has the response can use
   * the id again. False if no response is wanted any more.
   */
  private synchronized boolean releaseId(JsonNode id, RpcCallContext context) {
    if (!inFlight.remove(id, context)) {
      abandoned--;
      return false;
    }
    RpcCallContext.Feed feed = context.feed();
    if (feed != null && !closed) {
      feeds.put(feed.id(), feed);
    }
    return !closed;
  }

  private void startFeed(RpcCallContext context) {
    RpcCallContext.Feed feed = context.feed();
    if (feed == null || !isOpen(feed)) {
      return;
    }
    feed.start(
        new RpcCallContext.Channel() {
          @Override
          public CompletableFuture<Void> send(String method, JsonNode params) {
            return sendQueue.add(RpcResponse.notification(method, params), () -> isOpen(feed));
          }

          @Override
          public void end(String method, JsonNode params) {
            var unused =
                sendQueue.add(RpcResponse.notification(method, params), () -> endFeed(feed.id()));
          }
        });
  }

  private boolean handleNotification(RpcMessage.Notification notification) {
    JsonNode params = notification.params();
    if (!params.isObject() || params.size() != 1) {
      return false;
    }
    if (notification.method().equals("subscription/cancel")
        && params.path("subscriptionId").isString()) {
      endFeed(params.path("subscriptionId").stringValue());
      return true;
    }
    if (cancelPolicy == CancelPolicy.HONOURED
        && notification.method().equals("$/cancelRequest")
        && RpcMessage.isId(params.path("id"))) {
      abandon(params.path("id"));
      return true;
    }
    return false;
  }

  private synchronized void abandon(JsonNode id) {
    RpcCallContext context = inFlight.get(id);
    if (context != null && context.feed() == null) {
      inFlight.remove(id);
      abandoned++;
      context.cancel();
    }
  }

  private boolean endFeed(String id) {
    RpcCallContext.Feed feed;
    synchronized (this) {
      feed = feeds.remove(id);
    }
    if (feed != null) {
      feed.close();
    }
    return feed != null;
  }

  private synchronized boolean isOpen(RpcCallContext.Feed feed) {
    return feeds.containsKey(feed.id());
  }

  private synchronized List<RpcCallContext.Feed> openFeeds() {
    return List.copyOf(feeds.values());
  }

  private CompletableFuture<Void> send(JsonNode message) {
    return sendQueue.add(message, () -> true);
  }
}

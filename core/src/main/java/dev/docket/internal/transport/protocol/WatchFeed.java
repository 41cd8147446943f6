package dev.docket.internal.transport.protocol;

import dev.docket.admission.RunEvent;
import dev.docket.admission.WatchRun;
import dev.docket.internal.json.Json;
import dev.docket.internal.transport.rpc.RpcCallContext;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Sends a watch's events as notifications on a JSON-RPC connection. */
record WatchFeed(WatchRun.Subscription subscription) implements RpcCallContext.Feed {
  @Override
  public String id() {
    return subscription.opened().subscriptionId();
  }

  @Override
  public void start(RpcCallContext.Channel channel) {
    subscription.start(
        new WatchRun.Listener() {
          @Override
          public CompletableFuture<?> onEvent(RunEvent event) {
            return channel.send("event", params().setAll((ObjectNode) Json.tree(event)));
          }

          @Override
          public void onOverflow(@Nullable String lastDeliveredCursor) {
            end("SLOW_CONSUMER", lastDeliveredCursor);
          }

          @Override
          public void onMove(@Nullable String lastDeliveredCursor) {
            end("TENANT_MOVED", lastDeliveredCursor);
          }

          private void end(String reason, @Nullable String lastDeliveredCursor) {
            ObjectNode params = params().put("reason", reason);
            channel.end(
                "subscription/closed",
                lastDeliveredCursor == null
                    ? params
                    : params.put("lastDeliveredCursor", lastDeliveredCursor));
          }

          @Override
          public void onRewind() {
            end("LOG_REWOUND", null);
          }
        });
  }

  @Override
  public CompletableFuture<Void> caughtUp() {
    return subscription.caughtUp();
  }

  @Override
  public void close() {
    subscription.close();
  }

  private ObjectNode params() {
    return Json.object().put("subscriptionId", id());
  }
}

package dev.docket.internal.transport.rpc;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RpcConnectionTest {
  private final List<String> sent = new ArrayList<>();
  private final List<RpcCallContext> exchanges = new ArrayList<>();
  private final List<Runnable> answers = new ArrayList<>();
  private final List<String> feedLife = new ArrayList<>();
  private CompletableFuture<Void> reading = completedFuture(null);
  private RpcCallContext.Channel channel;
  private boolean overrun;

  private final RpcPeer peer =
      new RpcPeer() {
        @Override
        public CompletableFuture<?> send(JsonNode message) {
          sent.add(
              message.has("method")
                  ? message.get("method").asString()
                  : message.get("id") + " " + outcome(message));
          return reading;
        }

        @Override
        public void onOverrun() {
          overrun = true;
        }
      };

  private RpcConnection connection =
      new RpcConnection(this::respond, peer, RpcConnection.CancelPolicy.HONOURED);

  private static String outcome(JsonNode response) {
    return response.at("/error/data/code").asString(response.at("/error/code").asString("ok"));
  }

  private CompletableFuture<ObjectNode> respond(RpcCallContext exchange, RpcMessage.Call call) {
    var response = new CompletableFuture<ObjectNode>();
    exchanges.add(exchange);
    answers.add(() -> response.complete(RpcResponse.result(call.id(), Json.object())));
    if (call.method().equals("subscribe")) {
      exchange.subscribe(new Feed());
    }
    return response;
  }

  private final class Feed implements RpcCallContext.Feed {
    @Override
    public String id() {
      return "sub-1";
    }

    @Override
    public void start(RpcCallContext.Channel given) {
      channel = given;
      feedLife.add("started after " + sent);
    }

    @Override
    public CompletableFuture<Void> caughtUp() {
      return completedFuture(null);
    }

    @Override
    public void close() {
      feedLife.add("closed");
    }
  }

  private void receive(String members) {
    connection.receive(
        RpcMessage.parse(("{'jsonrpc': '2.0', " + members + "}").replace('\'', '"')));
  }

  private void call(Object id) {
    receive("'method': 'm', 'id': " + id);
  }

  @Test
  void answersOutOfOrderAndRefusesAnIdOnlyWhileItIsInFlight() {
    call(1);
    call("'1'");
    call(1);
    answers.get(1).run();
    answers.get(0).run();
    call(1);
    answers.get(2).run();
    assertThat(sent).containsExactly("1 DUPLICATE_REQUEST_ID", "\"1\" ok", "1 ok", "1 ok");
  }

  @Test
  void countsRequestsAndSubscriptionsTogether() {
    receive("'method': 'subscribe', 'id': 0");
    answers.get(0).run();
    IntStream.rangeClosed(1, RpcConnection.MAX_OPEN).forEach(this::call);
    call(1);
    receive("'method': 'subscription/cancel', 'params': {'subscriptionId': 'sub-1'}");
    call(256);
    assertThat(sent).containsExactly("0 ok", "256 SERVER_BUSY", "1 DUPLICATE_REQUEST_ID");
    assertThat(feedLife).containsExactly("started after [0 ok]", "closed");
  }

  @Test
  void aCancelledRequestIsSignalledAndNeverAnsweredAndItsIdIsFree() {
    call(1);
    receive("'method': '$/cancelRequest', 'params': {'id': '1'}");
    assertThat(exchanges.get(0).isCancelled()).isFalse();
    receive("'method': '$/cancelRequest', 'params': {'id': 1}");
    call(1);
    answers.get(0).run();
    assertThat(sent).isEmpty();
    answers.get(1).run();
    assertThat(sent).containsExactly("1 ok");
    assertThat(exchanges).map(RpcCallContext::isCancelled).containsExactly(true, false);
  }

  @Test
  void cancellingMakesNoRoomForMoreWorkThanTheLimit() {
    for (int i = 0; i <= RpcConnection.MAX_OPEN; i++) {
      call(1);
      receive("'method': '$/cancelRequest', 'params': {'id': 1}");
    }
    assertThat(sent).containsExactly("1 SERVER_BUSY");
  }

  @Test
  void aSubscriptionIsNoRequestToCancel() {
    receive("'method': 'subscribe', 'id': 0");
    receive("'method': '$/cancelRequest', 'params': {'id': 0}");
    answers.get(0).run();
    assertThat(sent).containsExactly("0 ok");
  }

  @Test
  void anyOtherMessageWithoutAnIdIsRefusedAndNotExecuted() {
    receive("'method': 'm', 'params': {}");
    receive("'method': '$/cancelRequest', 'params': {'id': 1, 'more': 1}");
    receive("'method': 'subscription/cancel', 'params': {'subscriptionId': 1}");
    connection = new RpcConnection(this::respond, peer, RpcConnection.CancelPolicy.REFUSED);
    receive("'method': '$/cancelRequest', 'params': {'id': 1}");
    assertThat(sent).hasSize(4).containsOnly("null -32600");
    assertThat(exchanges).isEmpty();
  }

  @Test
  void anEventThatWaitsWhenItsSubscriptionIsCancelledIsNotSent() {
    receive("'method': 'subscribe', 'id': 0");
    answers.get(0).run();
    reading = new CompletableFuture<>();
    channel.send("first", Json.object());
    channel.send("second", Json.object());
    receive("'method': 'subscription/cancel', 'params': {'subscriptionId': 'sub-1'}");
    reading.complete(null);
    assertThat(sent).containsExactly("0 ok", "first");
  }

  @Test
  void givesUpOnAPeerThatNeverReadsAndCancelsItsWork() {
    reading = new CompletableFuture<>();
    call(1);
    IntStream.rangeClosed(0, SendQueue.MAX_WAITING).forEach(i -> call(1));
    assertThat(overrun).isFalse();
    call(1);
    assertThat(overrun).isTrue();
    assertThat(exchanges.get(0).isCancelled()).isTrue();
  }
}

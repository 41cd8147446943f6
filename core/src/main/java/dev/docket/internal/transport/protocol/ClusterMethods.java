package dev.docket.internal.transport.protocol;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.docket.admission.Cancellable;
import dev.docket.admission.Mutation;
import dev.docket.admission.WatchRun;
import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.json.Json;
import dev.docket.internal.transport.rpc.RpcCallContext;
import dev.docket.internal.transport.rpc.RpcConnection;
import dev.docket.internal.transport.rpc.RpcError;
import dev.docket.internal.transport.rpc.RpcException;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.transport.rpc.RpcParams;
import dev.docket.internal.transport.rpc.RpcPeer;
import dev.docket.internal.transport.rpc.RpcResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * The cluster protocol's methods. HTTP, WebSocket and NDJSON each open a connection here, and its
 * calls go to the same facade as the Axon bus's.
 */
public record ClusterMethods(Docket docket) {

  /** Refuses an actor who is no operator, and a name that no cluster can have. */
  public static void requireAccess(Actor actor, String cluster) {
    actor.require(Roles.OPERATOR);
    ClusterId.of(actor, cluster);
  }

  public RpcConnection connect(
      Actor actor, String cluster, RpcPeer peer, RpcConnection.CancelPolicy cancelPolicy) {
    requireAccess(actor, cluster);
    var requests = new ClusterRequestDecoder(actor, cluster);
    return new RpcConnection(
        (context, message) -> RpcResponse.to(message, call -> invoke(call, requests, context)),
        peer,
        cancelPolicy);
  }

  /** A connection that lasts for one message, and so ends any subscription with its response. */
  public CompletableFuture<Optional<JsonNode>> answerOnce(
      Actor actor, String cluster, RpcMessage message) {
    var response = new CompletableFuture<Optional<JsonNode>>();
    RpcPeer peer = sent -> completedFuture(response.complete(Optional.of(sent)));
    RpcConnection connection = connect(actor, cluster, peer, RpcConnection.CancelPolicy.REFUSED);
    return connection
        .receive(message)
        .thenApply(
            answered -> {
              connection.close();
              return response.getNow(Optional.empty());
            });
  }

  private CompletableFuture<JsonNode> invoke(
      RpcMessage.Call call, ClusterRequestDecoder requests, RpcCallContext context) {
    if (call.method().equals("watch")
        || UnsupportedMethods.SUBSCRIPTIONS.containsKey(call.method())) {
      requireSubscriptionParams(call);
    }
    return switch (call.method()) {
      case "initialize" -> submit(decode(call, requests::initialize, RpcError.INVALID_PARAMS));
      case "get" -> submit(decode(call, requests::get, RpcError.INVALID_PARAMS));
      case "plan" -> submit(decode(call, requests::plan, RpcError.SCHEMA_VIOLATION));
      case "watch" -> watch(decode(call, requests::watch, RpcError.SCHEMA_VIOLATION), context);
      case "apply" -> mutate(decode(call, requests::apply, RpcError.SCHEMA_VIOLATION), context);
      case "update", "stop", "retry", "resubmit", "delete" ->
          mutate(requests.mutation(call.method(), RpcParams.of(call)), context);
      default -> throw UnsupportedMethods.errorFor(call).exception();
    };
  }

  private CompletableFuture<JsonNode> submit(Request<?> request) {
    return docket.submit(request).thenApply(Json::tree);
  }

  private CompletableFuture<JsonNode> mutate(Mutation<?> command, RpcCallContext context) {
    return submit(new Cancellable<>(command, context::isCancelled));
  }

  private CompletableFuture<JsonNode> watch(WatchRun request, RpcCallContext context) {
    return docket
        .submit(request)
        .thenApply(
            subscription -> {
              context.subscribe(new WatchFeed(subscription));
              return Json.tree(subscription.opened());
            });
  }

  /** For the methods whose undecodable params the protocol answers without a reason. */
  private static <T> T decode(
      RpcMessage.Call call, Function<RpcParams, T> decoder, RpcError undecodable) {
    var params = RpcParams.of(call);
    try {
      return decoder.apply(params);
    } catch (RpcException | RefusedException violation) {
      throw undecodable.exception();
    }
  }

  /** For subscriptions the protocol has its own errors for missing and scalar params. */
  private static void requireSubscriptionParams(RpcMessage.Call call) {
    if (call.params().isMissingNode()) {
      throw RpcError.METHOD_NOT_FOUND.exception();
    }
    if (call.params().isValueNode()) {
      throw RpcError.SCHEMA_VIOLATION.exception();
    }
  }
}

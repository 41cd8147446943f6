package dev.docket.internal.transport.protocol;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.Cancellable;
import dev.docket.admission.Mutation;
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
import dev.docket.internal.transport.rpc.RpcMethods;
import dev.docket.internal.transport.rpc.RpcParams;
import dev.docket.internal.transport.rpc.RpcPeer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * The cluster protocol's methods. HTTP, WebSocket and NDJSON each open a connection here, and its
 * calls go to the same facade as the Axon bus's.
 */
public final class ClusterMethods {
  private final Docket docket;
  private final RpcMethods<Caller> methods;

  private record Caller(ClusterRequestDecoder requests, RpcCallContext exchange) {}

  public ClusterMethods(Docket docket) {
    this.docket = docket;
    Map<String, RpcMethods.Method<Caller>> table = new HashMap<>();
    table.put(
        "initialize",
        (caller, call) ->
            submit(decode(call, caller.requests()::initialize, RpcError.INVALID_PARAMS)));
    table.put(
        "get",
        (caller, call) -> submit(decode(call, caller.requests()::get, RpcError.INVALID_PARAMS)));
    table.put(
        "plan",
        (caller, call) -> submit(decode(call, caller.requests()::plan, RpcError.SCHEMA_VIOLATION)));
    table.put(
        "apply",
        (caller, call) ->
            submitCancellable(
                caller, decode(call, caller.requests()::apply, RpcError.SCHEMA_VIOLATION)));
    for (String method : List.of("update", "stop", "retry", "resubmit", "delete")) {
      table.put(
          method,
          (caller, call) ->
              submitCancellable(
                  caller, caller.requests().mutation(method, new RpcParams(call.namedParams()))));
    }
    table.put("watch", subscription(this::watch));
    UnsupportedMethods.CALLS.forEach((method, check) -> table.put(method, unsupported(check)));
    UnsupportedMethods.SUBSCRIPTIONS.forEach(
        (method, check) -> table.put(method, subscription(unsupported(check))));
    methods = new RpcMethods<>(table);
  }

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
        (exchange, call) -> methods.answer(new Caller(requests, exchange), call),
        peer,
        cancelPolicy);
  }

  /** A connection that lasts for one message, and so ends any subscription with its response. */
  public CompletableFuture<Optional<JsonNode>> answerOnce(
      Actor actor, String cluster, RpcMessage message) {
    var response = new CompletableFuture<Optional<JsonNode>>();
    RpcConnection connection =
        connect(
            actor,
            cluster,
            sent -> completedFuture(response.complete(Optional.of(sent))),
            RpcConnection.CancelPolicy.REFUSED);
    return connection
        .receive(message)
        .thenApply(
            answered -> {
              connection.close();
              return response.getNow(Optional.empty());
            });
  }

  private CompletableFuture<JsonNode> submit(Request<?> request) {
    return docket.submit(request).thenApply(Json::tree);
  }

  private CompletableFuture<JsonNode> submitCancellable(Caller caller, Mutation<?> command) {
    return submit(new Cancellable<>(command, caller.exchange()::isCancelled));
  }

  private CompletableFuture<JsonNode> watch(Caller caller, RpcMessage.Call call) {
    return docket
        .submit(decode(call, caller.requests()::watch, RpcError.SCHEMA_VIOLATION))
        .thenApply(
            subscription -> {
              caller.exchange().subscribe(new WatchFeed(subscription));
              return Json.tree(subscription.opened());
            });
  }

  /** For the methods whose undecodable params the protocol answers without a reason. */
  private static <T> T decode(
      RpcMessage.Call call, Function<RpcParams, T> decoder, RpcError undecodable) {
    var params = new RpcParams(call.namedParams());
    try {
      return decoder.apply(params);
    } catch (RpcException | RefusedException violation) {
      throw undecodable.exception();
    }
  }

  /** For subscriptions the protocol has its own errors for missing and scalar params. */
  private static RpcMethods.Method<Caller> subscription(RpcMethods.Method<Caller> method) {
    return (caller, call) -> {
      if (call.params().isMissingNode()) {
        throw RpcError.METHOD_NOT_FOUND.exception();
      }
      if (call.params().isValueNode()) {
        throw RpcError.SCHEMA_VIOLATION.exception();
      }
      return method.invoke(caller, call);
    };
  }

  private static RpcMethods.Method<Caller> unsupported(Consumer<RpcParams> check) {
    return (caller, call) -> {
      throw decode(
          call,
          params -> {
            check.accept(params);
            return RpcError.domain(
                    AdmissionError.INVALID_PHASE.name(),
                    "Docket admits graphs and does not execute them",
                    null)
                .exception();
          },
          RpcError.SCHEMA_VIOLATION);
    };
  }
}

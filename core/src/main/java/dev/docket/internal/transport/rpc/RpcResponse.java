package dev.docket.internal.transport.rpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The messages that a server sends. */
public final class RpcResponse {
  private RpcResponse() {}

  /**
   * The whole response to a message. The future never fails.
   *
   * @param handler gives a call's result, or throws or fails with an {@link RpcException} or a
   *     {@link RefusedException}
   */
  public static CompletableFuture<ObjectNode> to(
      RpcMessage message, Function<RpcMessage.Call, CompletableFuture<JsonNode>> handler) {
    if (message instanceof RpcMessage.Call call) {
      return completedFuture(call)
          .thenCompose(handler)
          .thenApply(result -> result(call.id(), result))
          .exceptionally(failure -> error(call.id(), RpcError.of(failure)));
    }
    RpcError error =
        message instanceof RpcMessage.Invalid invalid ? invalid.error() : RpcError.INVALID_REQUEST;
    return completedFuture(error(error));
  }

  public static ObjectNode result(JsonNode id, JsonNode result) {
    return envelope().set("id", id).set("result", result);
  }

  public static ObjectNode error(JsonNode id, RpcError error) {
    return envelope().set("id", id).set("error", error.toJson());
  }

  /** The answer to a message that failed the envelope checks, whatever id it had. */
  public static ObjectNode error(RpcError error) {
    return error(Json.NODES.nullNode(), error);
  }

  public static ObjectNode notification(String method, JsonNode params) {
    return envelope().put("method", method).set("params", params);
  }

  private static ObjectNode envelope() {
    return Json.object().put("jsonrpc", "2.0");
  }
}

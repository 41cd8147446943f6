package dev.docket.internal.transport.rpc;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A table of methods. Each gets a context {@code C}, such as its caller, and refuses by throwing or
 * failing with an {@link RpcException} or a {@link dev.docket.error.RefusedException}.
 */
public final class RpcMethods<C> {
  /** One method, which gives the response's {@code result}. */
  @FunctionalInterface
  public interface Method<C> {
    CompletableFuture<JsonNode> invoke(C context, RpcMessage.Call call);
  }

  private final Map<String, Method<C>> methods;

  public RpcMethods(Map<String, Method<C>> methods) {
    this.methods = Map.copyOf(methods);
  }

  /** The whole response to a message. The future never fails. */
  public CompletableFuture<ObjectNode> answer(C context, RpcMessage message) {
    if (message instanceof RpcMessage.Call call) {
      return invoke(context, call)
          .thenApply(result -> RpcResponse.result(call.id(), result))
          .exceptionally(failure -> RpcResponse.error(call.id(), RpcError.of(failure)));
    }
    return CompletableFuture.completedFuture(
        RpcResponse.error(
            message instanceof RpcMessage.Invalid invalid
                ? invalid.error()
                : RpcError.INVALID_REQUEST));
  }

  private CompletableFuture<JsonNode> invoke(C context, RpcMessage.Call call) {
    Method<C> method = methods.get(call.method());
    if (method == null) {
      return CompletableFuture.failedFuture(RpcError.METHOD_NOT_FOUND.exception());
    }
    try {
      return method.invoke(context, call);
    } catch (RuntimeException failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }
}

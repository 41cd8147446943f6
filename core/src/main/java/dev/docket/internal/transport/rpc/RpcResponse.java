package dev.docket.internal.transport.rpc;

import dev.docket.internal.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The messages that a server sends. */
public final class RpcResponse {
  private RpcResponse() {}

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

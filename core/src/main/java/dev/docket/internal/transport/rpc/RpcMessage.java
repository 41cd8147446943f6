package dev.docket.internal.transport.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.internal.json.ProtocolJson;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import tools.jackson.databind.JsonNode;

/** One incoming message, with its envelope checked. Absent params are a missing node. */
public sealed interface RpcMessage {
  int MAX_BYTES = ProtocolJson.MAX_MESSAGE_BYTES;

  /** A request that gets an answer. Ids are equal exactly when the protocol holds them so. */
  record Call(JsonNode id, String method, JsonNode params) implements RpcMessage {}

  /** A message without an id. One that its receiver doesn't know is refused, never executed. */
  record Notification(String method, JsonNode params) implements RpcMessage {}

  /** A message whose answer is this error, with a null id. */
  record Invalid(RpcError error) implements RpcMessage {}

  static RpcMessage parse(byte[] utf8) {
    try {
      return parse(UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString());
    } catch (CharacterCodingException notText) {
      return new Invalid(RpcError.PARSE_ERROR);
    }
  }

  static RpcMessage parse(String text) {
    try {
      return of(ProtocolJson.parse(text));
    } catch (ProtocolJson.Malformed malformed) {
      return new Invalid(RpcError.PARSE_ERROR);
    }
  }

  /** Whether a value may be a request's id: a string, or a signed 64-bit integer literal. */
  static boolean isId(JsonNode id) {
    return id.isString() || id.isInt() || id.isLong();
  }

  private static RpcMessage of(JsonNode message) {
    JsonNode id = message.path("id");
    JsonNode method = message.path("method");
    if (!message.path("jsonrpc").equals(Json.NODES.stringNode("2.0"))
        || !method.isString()
        || !(id.isMissingNode() || isId(id))) {
      return new Invalid(RpcError.INVALID_REQUEST);
    }
    return id.isMissingNode()
        ? new Notification(method.stringValue(), message.path("params"))
        : new Call(id, method.stringValue(), message.path("params"));
  }
}

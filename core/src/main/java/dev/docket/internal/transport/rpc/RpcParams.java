package dev.docket.internal.transport.rpc;

import dev.docket.internal.request.ProtocolLimits;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A JSON object in a call's params, read strictly. Every violation is a {@code SCHEMA_VIOLATION}
 * whose reason names the member.
 */
public record RpcParams(JsonNode members) {

  private static final int MAX_QUOTED_LENGTH = 60;

  /** Refuses a call whose params are not an object. */
  public static RpcParams of(RpcMessage.Call call) {
    if (!call.params().isObject()) {
      throw RpcError.INVALID_PARAMS.exception();
    }
    return new RpcParams(call.params());
  }

  public static RpcException violation(String reason) {
    return RpcError.SCHEMA_VIOLATION.withReason(reason).exception();
  }

  /** Refuses any member but these. */
  public RpcParams only(String... known) {
    for (String name : members.propertyNames()) {
      if (!Arrays.asList(known).contains(name)) {
        throw violation(String.format("there is no member \"%." + MAX_QUOTED_LENGTH + "s\"", name));
      }
    }
    return this;
  }

  public List<String> names() {
    return List.copyOf(members.propertyNames());
  }

  /** Reads a member if it is there. A null goes to the reader, which may refuse it. */
  public <T> @Nullable T optional(String name, Function<String, T> reader) {
    return members.has(name) ? reader.apply(name) : null;
  }

  /** Reads a member for which null means absent. */
  public <T> @Nullable T nullable(String name, Function<String, T> reader) {
    return members.hasNonNull(name) ? reader.apply(name) : null;
  }

  public JsonNode value(String name) {
    return value(name, value -> true, "");
  }

  public String text(String name) {
    return value(name, JsonNode::isString, "a string").stringValue();
  }

  public boolean bool(String name) {
    return value(name, JsonNode::isBoolean, "true or false").booleanValue();
  }

  public RpcParams object(String name) {
    return new RpcParams(value(name, JsonNode::isObject, "an object"));
  }

  /** An integer that every JSON library holds exactly. It may be written as {@code 1.0}. */
  public long nonNegativeInteger(String name) {
    String expected = "an integer from 0 to " + ProtocolLimits.MAX_INTEGER;
    return value(name, RpcParams::isNonNegativeInteger, expected).numberValue().longValue();
  }

  public String oneOf(String name, String... allowed) {
    List<String> choices = List.of(allowed);
    Predicate<JsonNode> listed = value -> value.isString() && choices.contains(value.stringValue());
    return value(name, listed, "one of " + choices).stringValue();
  }

  public JsonNode value(String name, Predicate<JsonNode> valid, String expected) {
    JsonNode value = members.get(name);
    if (value == null) {
      throw violation(name + " is required");
    }
    if (!valid.test(value)) {
      throw violation(String.format("%." + MAX_QUOTED_LENGTH + "s must be %s", name, expected));
    }
    return value;
  }

  private static boolean isNonNegativeInteger(JsonNode value) {
    double number = value.isNumber() ? value.numberValue().doubleValue() : -1;
    return number >= 0
        && number <= (double) ProtocolLimits.MAX_INTEGER
        && number == Math.rint(number);
  }
}

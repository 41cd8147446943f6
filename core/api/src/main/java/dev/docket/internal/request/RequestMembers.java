package dev.docket.internal.request;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An object of a request's JSON, which may have only known members. Null counts as absent. */
public record RequestMembers(String path, JsonNode json) {
  public static RequestMembers of(String path, JsonNode json, String... known) {
    if (!json.isObject()) {
      throw invalid(path, "must be a JSON object");
    }
    var members = new RequestMembers(path, json);
    for (String name : json.propertyNames()) {
      if (!Arrays.asList(known).contains(name)) {
        throw invalid(
            members.pathOf(name), "is not known here; there are " + String.join(", ", known));
      }
    }
    return members;
  }

  public String pathOf(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  public @Nullable JsonNode get(String name) {
    return json.hasNonNull(name) ? json.get(name) : null;
  }

  private @Nullable JsonNode get(String name, Predicate<JsonNode> valid, String rule) {
    JsonNode value = get(name);
    if (value != null && !valid.test(value)) {
      throw invalid(pathOf(name), rule);
    }
    return value;
  }

  public RequestMembers object(String name, String... known) {
    return of(pathOf(name), anyObject(name), known);
  }

  public ObjectNode anyObject(String name) {
    return get(name, JsonNode::isObject, "must be a JSON object") instanceof ObjectNode object
        ? object
        : Json.object();
  }

  public @Nullable String text(String name) {
    JsonNode value = get(name, JsonNode::isString, "must be text");
    return value == null ? null : value.stringValue();
  }

  public String requiredText(String name) {
    String text = text(name);
    if (text == null) {
      throw invalid(pathOf(name), "is required");
    }
    return text;
  }

  public @Nullable Long whole(String name) {
    Predicate<JsonNode> isLong = number -> number.isIntegralNumber() && number.canConvertToLong();
    JsonNode value = get(name, isLong, "must be a whole number");
    return value == null ? null : value.longValue();
  }

  public boolean flag(String name) {
    JsonNode value = get(name, JsonNode::isBoolean, "must be true or false");
    return value != null && value.booleanValue();
  }

  /** The refusal of one member of a request. The rule ends a sentence about it. */
  public static RefusedException invalid(String path, String rule) {
    String shown = Excerpts.shorten(path, 200);
    return new RefusedException(
        ErrorCode.REQUEST_INVALID
            .problem((path.isEmpty() ? "The request" : shown) + " " + rule + ".")
            .withDetail("path", shown));
  }
}

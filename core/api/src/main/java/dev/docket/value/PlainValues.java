package dev.docket.value;

import dev.docket.error.ErrorCode;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NumericNode;

/**
 * Converts any value to the plain types that {@link AnyValue} lists. Each JSON text has one plain
 * form, so a value equals what is read back from its JSON.
 */
final class PlainValues {
  /** Jackson's own limit on writing. It also ends a map that holds itself. */
  private static final int MAX_DEPTH = 500;

  private PlainValues() {}

  static @Nullable Object copy(@Nullable Object value) {
    return copy(value, 0);
  }

  private static @Nullable Object copy(@Nullable Object value, int depth) {
    if (value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof Boolean
        || value instanceof Values) {
      return value;
    }
    if (depth > MAX_DEPTH) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          "A value is nested more than " + MAX_DEPTH + " levels deep.");
    }
    if (value instanceof JsonNode node) {
      return node(node, depth);
    }
    if (value instanceof Map<?, ?> map) {
      return object(map.entrySet(), depth);
    }
    if (value instanceof Collection<?> items) {
      return list(items, depth);
    }
    if (value instanceof Integer whole) {
      return whole.longValue();
    }
    if (value instanceof BigDecimal decimal) {
      return number(decimal);
    }
    return value instanceof AnyValue any ? any.value() : node(Json.tree(value), depth);
  }

  private static @Nullable Object node(JsonNode node, int depth) {
    return switch (node.getNodeType()) {
      case OBJECT -> object(node.properties(), depth);
      case ARRAY -> list(node.values(), depth);
      case STRING, BINARY -> node.asString();
      case BOOLEAN -> node.booleanValue();
      case NUMBER -> number(node);
      case POJO -> node(Json.parse(Json.text(node)), depth);
      case NULL, MISSING -> null;
    };
  }

  private static Values object(Collection<? extends Map.Entry<?, ?>> members, int depth) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    for (Map.Entry<?, ?> member : members) {
      copy.put(member.getKey().toString(), copy(member.getValue(), depth + 1));
    }
    return new Values(copy);
  }

  private static List<@Nullable Object> list(Collection<?> items, int depth) {
    List<@Nullable Object> copy = new ArrayList<>(items.size());
    for (Object item : items) {
      copy.add(copy(item, depth + 1));
    }
    return Collections.unmodifiableList(copy);
  }

  private static Object number(JsonNode node) {
    if (node.isInt() || node.isLong()) {
      return node.longValue();
    }
    if (node instanceof NumericNode number && number.isNaN()) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          node.asString() + " is a value that JSON cannot express.");
    }
    // A float has the digits that it prints, and not those of the double that it widens to.
    return number(node.isFloat() ? new BigDecimal(node.asString()) : node.decimalValue());
  }

  static Object number(BigDecimal number) {
    boolean whole = number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
    return whole ? (Object) number.longValue() : number;
  }
}

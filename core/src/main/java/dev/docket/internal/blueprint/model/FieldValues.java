package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts field values to and from JSON, for the wire and the log. No decimal passes through a
 * float, and no date through a time zone.
 */
public final class FieldValues {
  public static final int MAX_ID_LENGTH = 128;
  public static final int MAX_SCALE = 18;

  private FieldValues() {}

  /** Parses a value and checks its type's constraints. Text is not normalized. */
  public static Object read(FieldType type, JsonNode json) {
    Object value = parse(type, json);
    type.check(value);
    return value;
  }

  /** Reads a value of the type's kind and scale, whatever its other constraints say. */
  public static Object parse(FieldType type, JsonNode json) {
    if (type instanceof FieldType.ListOf list) {
      return mapItems(parseList(json), item -> parse(list.item(), item));
    }
    Object value = type.parseUnconstrained(json);
    if (type instanceof FieldType.Decimal decimal
        && decimal.scale() != FunctionType.ANY_SCALE
        && value instanceof BigDecimal number) {
      if (number.scale() > decimal.scale()
          && number.stripTrailingZeros().scale() > decimal.scale()) {
        throw new InvalidValue("must have at most " + decimal.scale() + " decimal places");
      }
      return number.setScale(decimal.scale(), RoundingMode.UNNECESSARY);
    }
    return value instanceof Instant instant ? instant.truncatedTo(ChronoUnit.MICROS) : value;
  }

  /** Writes a scalar, or a list or map of them. An instance is written as its id. */
  public static JsonNode write(@Nullable Object value) {
    if (value == null) {
      return Json.NODES.nullNode();
    }
    if (value instanceof String text) {
      return Json.NODES.stringNode(text);
    }
    if (value instanceof BigDecimal number) {
      return Json.NODES.stringNode(number.toPlainString());
    }
    if (value instanceof Long number) {
      // The narrowest node, as a parser would make, so that a tree equals its own round trip.
      return number == number.intValue()
          ? Json.NODES.numberNode(number.intValue())
          : Json.NODES.numberNode(number);
    }
    if (value instanceof Boolean truth) {
      return Json.NODES.booleanNode(truth);
    }
    if (value instanceof List<?> items) {
      return Json.array().addAll(items.stream().map(FieldValues::write).toList());
    }
    if (value instanceof Map<?, ?> members) {
      ObjectNode object = Json.object();
      members.forEach((name, member) -> object.set(name.toString(), write(member)));
      return object;
    }
    if (value instanceof FileValue file) {
      return file.toJson();
    }
    if (value instanceof Struct struct) {
      return write(struct.instanceId().orElse(null));
    }
    return Json.NODES.stringNode(value.toString());
  }

  /** The characters of a text, or of a list's items. Each item counts as one at least. */
  public static long length(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    }
    List<?> items = asList(value);
    return items == null
        ? 0
        : items.stream().mapToLong(item -> Math.max(1, write(item).asString("").length())).sum();
  }

  /** Null unless it is one. A test for an interface is slow when it fails, so that comes last. */
  public static @Nullable List<?> asList(@Nullable Object value) {
    return !(value instanceof String || value instanceof Number) && value instanceof List<?> items
        ? items
        : null;
  }

  /** Converts each item of a list. An {@link InvalidValue} then speaks of the list. */
  public static <T> List<Object> mapItems(List<T> items, Function<T, @Nullable Object> convert) {
    List<Object> converted = new ArrayList<>(items.size());
    for (T item : items) {
      try {
        Object value = convert.apply(item);
        if (value == null) {
          throw new InvalidValue("is null");
        }
        converted.add(value);
      } catch (InvalidValue invalid) {
        throw new InvalidValue("has an item that " + invalid.getMessage());
      }
    }
    return Collections.unmodifiableList(converted);
  }

  static List<JsonNode> parseList(JsonNode json) {
    if (!json.isArray()) {
      throw new InvalidValue("must be a list");
    }
    return json.valueStream().toList();
  }

  static String parseText(JsonNode json, String rule) {
    if (!json.isString()) {
      throw new InvalidValue(rule);
    }
    return json.stringValue();
  }
}

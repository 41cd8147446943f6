package dev.docket.query;

import static java.util.Objects.requireNonNull;

import dev.docket.error.RefusedException;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Scalars;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.value.AnyValue;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A node of a query's JSON, with the path by which a refusal names it. Null counts as absent. */
record QueryJsonNode(String path, JsonNode json) {
  static QueryJsonNode root(JsonNode json) {
    return new QueryJsonNode("", json);
  }

  boolean isPresent() {
    return !json.isMissingNode() && !json.isNull();
  }

  QueryJsonNode get(String name) {
    return new QueryJsonNode(path.isEmpty() ? name : path + "." + name, json.path(name));
  }

  /** Refuses anything but an object with no other members than these. */
  void requireOnlyMembers(String... names) {
    if (!json.isObject()) {
      throw refusal("must be an object");
    }
    for (String name : json.propertyNames()) {
      if (!List.of(names).contains(name)) {
        throw refusal(
            "has no member %s. It may have %s"
                .formatted(QueryRefusals.quote(name), String.join(", ", names)));
      }
    }
  }

  String text() {
    if (!json.isString()) {
      throw refusal(isPresent() ? "must be text" : "is required");
    }
    return json.stringValue();
  }

  AnyValue anyValue() {
    return AnyValue.of(json);
  }

  long whole(long min, long max) {
    return scalar(
        () -> {
          Long number = Scalars.parseInteger(json);
          Scalars.checkRange(number, min, max);
          return number;
        });
  }

  Instant timestamp() {
    return scalar(
        () -> {
          Instant time = Scalars.parseTimestamp(json).truncatedTo(ChronoUnit.MICROS);
          Scalars.checkYear(time);
          return time;
        });
  }

  private <T> T scalar(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (InvalidValue invalid) {
      throw refusal(requireNonNull(invalid.getMessage()));
    }
  }

  <T> T oneOf(List<T> options, Function<T, String> name) {
    List<String> names = options.stream().map(name).toList();
    if (!names.contains(text())) {
      throw refusal(
          "must be one of " + String.join(", ", names) + ", not " + QueryRefusals.quote(text()));
    }
    return options.get(names.indexOf(text()));
  }

  <T> @Nullable T optional(Function<QueryJsonNode, T> reader) {
    return isPresent() ? reader.apply(this) : null;
  }

  /** Empty if absent. */
  <T> List<T> list(Function<QueryJsonNode, T> reader) {
    if (isPresent() && !json.isArray()) {
      throw refusal("must be a list");
    }
    return IntStream.range(0, json.size())
        .mapToObj(
            index -> reader.apply(new QueryJsonNode(path + "[" + index + "]", json.get(index))))
        .toList();
  }

  RefusedException refusal(String rule) {
    return QueryRefusals.invalid((path.isEmpty() ? "A query" : path) + " " + rule + ".");
  }
}

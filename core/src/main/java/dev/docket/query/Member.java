package dev.docket.query;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Values;
import dev.docket.error.RefusedException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A node of a query's JSON, with the path by which a refusal names it. Null counts as absent. */
record Member(String path, JsonNode json) {
  static Member root(JsonNode json) {
    return new Member("", json);
  }

  boolean isPresent() {
    return !json.isMissingNode() && !json.isNull();
  }

  Member get(String name) {
    return new Member(path.isEmpty() ? name : path + "." + name, json.path(name));
  }

  /** Refuses anything but an object with no other members than these. */
  void allow(String... names) {
    if (!json.isObject()) {
      throw fault("must be an object");
    }
    for (String name : json.propertyNames()) {
      if (!List.of(names).contains(name)) {
        throw fault(
            "has no member "
                + InvalidQuery.quote(name)
                + ". It may have "
                + String.join(", ", names));
      }
    }
  }

  String text() {
    if (!json.isString()) {
      throw fault(isPresent() ? "must be text" : "is required");
    }
    return json.stringValue();
  }

  Object value(FieldType type) {
    try {
      return Values.read(type, json);
    } catch (Values.Invalid invalid) {
      throw fault(requireNonNull(invalid.getMessage()));
    }
  }

  <T> T oneOf(List<T> options, Function<T, String> name) {
    String word = text();
    return options.stream()
        .filter(option -> name.apply(option).equals(word))
        .findFirst()
        .orElseThrow(
            () ->
                fault(
                    "must be one of "
                        + String.join(", ", options.stream().map(name).toList())
                        + ", not "
                        + InvalidQuery.quote(word)));
  }

  <T> @Nullable T optional(Function<Member, T> reader) {
    return isPresent() ? reader.apply(this) : null;
  }

  /** Empty if absent. */
  <T> List<T> list(Function<Member, T> reader) {
    if (isPresent() && !json.isArray()) {
      throw fault("must be a list");
    }
    return IntStream.range(0, json.size())
        .mapToObj(index -> reader.apply(new Member(path + "[" + index + "]", json.get(index))))
        .toList();
  }

  RefusedException fault(String rule) {
    return InvalidQuery.because((path.isEmpty() ? "A query" : path) + " " + rule + ".");
  }
}

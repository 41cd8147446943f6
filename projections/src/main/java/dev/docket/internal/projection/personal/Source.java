package dev.docket.internal.projection.personal;

import dev.docket.internal.blueprint.expression.UnicodeText;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * Something that an expression's value may be, or be made from. A set of them stands for a value,
 * and for all the items of a list at once.
 */
sealed interface Source {
  /** A stored value of the subject. */
  enum Stored implements Source {
    PERSONAL
  }

  /** An instance, or its id. */
  record Instance(String entity, String id) implements Source {
    public Instance {
      id = UnicodeText.compose(id);
    }
  }

  /** A value in the payload of one of the request's commands. */
  record Sent(int command, JsonPointer path) implements Source {}

  /** A {@link Sent} value as it was sent, which may therefore be used as an id. */
  record Verbatim(Sent place, JsonNode value) implements Source {}

  /** The actor's id or one of its attributes, which may be used as an id. */
  record Claim(String text) implements Source {}

  /** The result or the failure of an effect. */
  record Answer(String effectId) implements Source {}

  /** A payload, or one row of it. */
  record Members(Map<String, Set<Source>> byName) implements Source {
    Set<Source> get(String name) {
      return byName.getOrDefault(name, Set.of());
    }
  }

  /** The values inside all rows, with each sent one reduced to its place. No claim is erased. */
  static Stream<Source> leaves(Set<Source> value) {
    return value.stream()
        .filter(source -> !(source instanceof Claim))
        .flatMap(
            source ->
                source instanceof Members row
                    ? row.byName().values().stream().flatMap(Source::leaves)
                    : Stream.of(derived(source)));
  }

  /** The source of a value that is made from this one. */
  static Source derived(Source source) {
    return source instanceof Verbatim verbatim ? verbatim.place() : source;
  }
}

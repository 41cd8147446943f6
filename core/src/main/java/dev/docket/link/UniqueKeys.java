package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.UniqueKey;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FacetPart;
import dev.docket.link.Outline.FieldPart;
import dev.docket.source.Position;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Links what must be unique in an entity: single fields, and a facet's lists of fields. */
final class UniqueKeys {
  private final Computations computations;

  UniqueKeys(Computations computations) {
    this.computations = computations;
  }

  /** In the order of their tokens. */
  List<UniqueKey> link(EntityPart entity) {
    Map<String, UniqueKey> keys = new TreeMap<>();
    Stream.concat(
            entity.fields().values().stream().flatMap(this::single),
            entity.facets().values().stream().flatMap(facet -> groups(entity, facet)))
        .forEach(key -> keys.putIfAbsent(key.token(), key));
    return List.copyOf(keys.values());
  }

  private Stream<UniqueKey> single(FieldPart field) {
    Declaration declared = field.declared();
    JsonNode unique = declared.value("unique");
    if (unique == null || field.type() == null || (unique.isBoolean() && !unique.booleanValue())) {
      return Stream.empty();
    }
    Word word = declared.text("unique");
    if (word != null) {
      if (declared.knows(word, "kind of uniqueness", List.of("caseInsensitive"))
          && !(field.type() instanceof FieldType.Text)) {
        declared.faultInValue("unique", "Only a string can be unique ignoring case.");
      }
    } else if (!unique.isBoolean()) {
      declared.faultInValue("unique", "'unique' must be true, false or caseInsensitive.");
    }
    checkOwn(field, declared, requireNonNull(declared.node("unique")).position());
    return Stream.of(new UniqueKey(declared.token(), List.of(field.name()), word != null));
  }

  private Stream<UniqueKey> groups(EntityPart entity, FacetPart facet) {
    return facet.body().groups("unique").stream().map(group -> group(entity, facet.body(), group));
  }

  private UniqueKey group(EntityPart entity, Declaration facet, List<Word> group) {
    if (group.isEmpty()) {
      facet.faultInValue("unique", "Each list under 'unique' needs at least one field.");
    }
    for (Word name : group) {
      if (facet.knows(name, "field", entity.fields().keySet())) {
        checkOwn(requireNonNull(entity.fields().get(name.text())), facet, name.position());
      }
    }
    List<String> names = group.stream().map(Word::text).toList();
    return new UniqueKey(facet.token() + ".unique." + String.join("+", names), names, false);
  }

  private void checkOwn(FieldPart field, Declaration in, Position at) {
    if (field.isCollection() || computations.followsMembers(field)) {
      in.fault(at, "'" + field.name() + "' changes with other instances, so it cannot be unique.");
    }
  }
}

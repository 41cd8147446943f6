package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.source.Position;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Links what must be unique in an entity: single fields, and a facet's lists of fields. */
final class UniqueKeyLinker {
  private final ComputationLinker computations;

  UniqueKeyLinker(ComputationLinker computations) {
    this.computations = computations;
  }

  /** In the order of their tokens. */
  List<UniqueKey> link(EntitySymbol entity) {
    Map<String, UniqueKey> keys = new TreeMap<>();
    Stream.concat(
            entity.fields().values().stream().flatMap(this::single),
            entity.facets().values().stream().flatMap(facet -> groups(entity, facet)))
        .forEach(key -> keys.putIfAbsent(key.token(), key));
    return List.copyOf(keys.values());
  }

  private Stream<UniqueKey> single(FieldSymbol field) {
    Declaration declared = field.declared();
    JsonNode unique = declared.value("unique");
    if (unique == null || field.type() == null || (unique.isBoolean() && !unique.booleanValue())) {
      return Stream.empty();
    }
    SourceString word = declared.text("unique");
    if (word != null) {
      if (declared.checkKnown(word, "kind of uniqueness", List.of("caseInsensitive"))
          && !(field.type() instanceof FieldType.Text)) {
        declared.errorInValue("unique", "Only a string can be unique ignoring case.");
      }
    } else if (!unique.isBoolean()) {
      declared.errorInValue("unique", "'unique' must be true, false or caseInsensitive.");
    }
    checkOwn(field, declared, requireNonNull(declared.node("unique")).position());
    return Stream.of(new UniqueKey(declared.token(), List.of(field.name()), word != null));
  }

  private Stream<UniqueKey> groups(EntitySymbol entity, FacetSymbol facet) {
    return facet.body().groups("unique").stream().map(group -> group(entity, facet.body(), group));
  }

  private UniqueKey group(EntitySymbol entity, Declaration facet, List<SourceString> group) {
    if (group.isEmpty()) {
      facet.errorInValue("unique", "Each list under 'unique' needs at least one field.");
    }
    for (SourceString name : group) {
      if (facet.checkKnown(name, "field", entity.fields().keySet())) {
        checkOwn(requireNonNull(entity.fields().get(name.text())), facet, name.position());
      }
    }
    List<String> names = group.stream().map(SourceString::text).toList();
    return new UniqueKey(facet.token() + ".unique." + String.join("+", names), names, false);
  }

  private void checkOwn(FieldSymbol field, Declaration in, Position at) {
    if (field.isCollection() || computations.dependsOnMembers(field)) {
      in.error(at, "'" + field.name() + "' changes with other instances, so it cannot be unique.");
    }
  }
}

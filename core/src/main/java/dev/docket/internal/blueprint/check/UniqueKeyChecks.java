package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.source.Position;
import java.util.List;

/**
 * Checks what must be unique in an entity: single fields, and the lists of fields in its facets.
 */
final class UniqueKeyChecks {
  private UniqueKeyChecks() {}

  static void run(CompiledProgram program) {
    for (EntitySymbol entity : program.symbols().entities().values()) {
      entity.fields().values().stream()
          .filter(FieldSymbol::isUnique)
          .forEach(field -> checkSingle(field, program));
      for (FacetSymbol facet : entity.facets().values()) {
        facet
            .body()
            .groups("unique")
            .forEach(group -> checkGroup(entity, facet.body(), group, program));
      }
    }
  }

  private static void checkSingle(FieldSymbol field, CompiledProgram program) {
    Declaration declared = field.declared();
    SourceNode unique = requireNonNull(declared.node("unique"));
    SourceString kind = SourceString.of(unique);
    if (kind != null) {
      if (declared.checkKnown(kind, "kind of uniqueness", List.of("caseInsensitive"))
          && !(field.type() instanceof FieldType.Text)) {
        declared.errorInValue("unique", "Only a string can be unique ignoring case.");
      }
    } else if (!unique.toJson().isBoolean()) {
      declared.errorInValue("unique", "'unique' must be true, false or caseInsensitive.");
    }
    checkOwn(field, declared, unique.position(), program);
  }

  private static void checkGroup(
      EntitySymbol entity, Declaration facet, List<SourceString> group, CompiledProgram program) {
    if (group.isEmpty()) {
      facet.errorInValue("unique", "Each list under 'unique' needs at least one field.");
    }
    for (SourceString name : group) {
      if (facet.checkKnown(name, "field", entity.fields().keySet())) {
        checkOwn(requireNonNull(entity.fields().get(name.text())), facet, name.position(), program);
      }
    }
  }

  private static void checkOwn(
      FieldSymbol field, Declaration in, Position at, CompiledProgram program) {
    if (field.isCollection()
        || program.memberDependentFields().contains(field.declared().token())) {
      in.error(at, "'" + field.name() + "' changes with other instances, so it cannot be unique.");
    } else if (field.type() instanceof FieldType.File) {
      in.error(
          at, "A file cannot be unique. Derive a string from its sha256, and make that unique.");
    } else if (field.type() instanceof FieldType.ListOf) {
      in.error(
          at, "A list cannot be unique. Store its items as an entity, and make them unique there.");
    }
  }
}

package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the indexes that entities declare. */
final class IndexChecks {
  private IndexChecks() {}

  static void run(CompiledProgram program) {
    for (EntitySymbol entity : program.symbols().entities().values()) {
      List<List<SourceString>> indexes = entity.declared().groups("indexes");
      if (indexes.size() > Entity.MAX_INDEXES) {
        entity
            .declared()
            .errorInValue("indexes", "An entity has at most " + Entity.MAX_INDEXES + " indexes.");
      }
      indexes.forEach(keys -> check(entity, keys));
    }
  }

  private static void check(EntitySymbol entity, List<SourceString> keys) {
    Declaration declared = entity.declared();
    if (keys.isEmpty() || keys.size() > Entity.MAX_INDEX_KEYS) {
      declared.errorInValue(
          "indexes", "An index has from 1 to " + Entity.MAX_INDEX_KEYS + " fields.");
    }
    Set<String> seen = new HashSet<>();
    for (SourceString key : keys) {
      SourceString name = key.withText(Projection.Order.parse(key.text()).field());
      FieldSymbol field = entity.fields().get(name.text());
      if (name.text().contains(".") || (field != null && field.isCollection())) {
        declared.error(
            key.position(),
            "An index holds only the entity's own values, and " + name.quoted() + " is not one.");
      } else if (field == null && !SymbolTable.BUILT_IN_FIELDS.contains(name.text())) {
        declared.reportUnknown(name, "field", entity.readableFields());
      } else if (!seen.add(name.text())) {
        declared.error(key.position(), name.quoted() + " is listed twice.");
      }
    }
  }
}

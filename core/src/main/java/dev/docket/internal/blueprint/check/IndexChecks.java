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

/** Checks the indexes that entities declare, and those behind sorted collections. */
final class IndexChecks {
  private IndexChecks() {}

  static void run(CompiledProgram program) {
    for (EntitySymbol entity : program.symbols().entities().values()) {
      Entity linked = program.entities().get(entity.name());
      if (linked != null && linked.orders().size() > Entity.MAX_ORDERS) {
        entity
            .declared()
            .error(
                "At most %s minimums, maximums and collections with 'where' or 'sort' may range over one entity."
                    .formatted(Entity.MAX_ORDERS));
      }
      List<List<SourceString>> indexes = entity.declared().groups("indexes");
      if (indexes.size() > Entity.MAX_INDEXES) {
        entity
            .declared()
            .errorInValue("indexes", "An entity has at most " + Entity.MAX_INDEXES + " indexes.");
      }
      for (List<SourceString> keys : indexes) {
        check(entity.declared(), "indexes", "An index", entity, keys);
      }
    }
  }

  /** A collection's {@code sort} is an index of its members. */
  static void checkSort(Declaration collection, EntitySymbol members) {
    if (!collection.has("sort")) {
      return;
    }
    List<SourceString> keys = collection.strings("sort");
    check(collection, "sort", "A collection's 'sort'", members, keys);
    for (SourceString key : keys) {
      if (Projection.Order.parse(key.text()).field().equals("version")) {
        collection.error(key.position(), "A collection cannot be sorted by 'version'.");
      }
    }
  }

  private static void check(
      Declaration declared,
      String under,
      String what,
      EntitySymbol entity,
      List<SourceString> keys) {
    if (keys.isEmpty() || keys.size() > Entity.MAX_INDEX_KEYS) {
      declared.errorInValue(under, what + " has from 1 to " + Entity.MAX_INDEX_KEYS + " fields.");
    }
    Set<String> seen = new HashSet<>();
    for (SourceString key : keys) {
      SourceString name = key.withText(Projection.Order.parse(key.text()).field());
      FieldSymbol field = entity.fields().get(name.text());
      if (name.text().contains(".") || (field != null && field.isCollection())) {
        declared.error(
            key.position(),
            what + " holds only the entity's own values, and " + name.quoted() + " is not one.");
      } else if (field == null && !SymbolTable.BUILT_IN_FIELDS.contains(name.text())) {
        declared.reportUnknown(name, "field", entity.readableFields());
      } else if (field != null && field.type() != null && !field.type().hasOrder()) {
        declared.error(
            key.position(),
            name.quoted() + " is a " + field.type().typeName() + ", which has no order.");
      } else if (!seen.add(name.text())) {
        declared.error(key.position(), name.quoted() + " is listed twice.");
      }
    }
  }
}

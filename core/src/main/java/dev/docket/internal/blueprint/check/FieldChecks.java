package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import tools.jackson.databind.JsonNode;

/** Checks that each field's keys suit its kind: stored, computed or a collection. */
final class FieldChecks {
  private FieldChecks() {}

  static void run(CompiledProgram program) {
    for (EntitySymbol entity : program.symbols().entities().values()) {
      checkTitle(entity);
      for (FieldSymbol field : entity.fields().values()) {
        if (!field.isCollection()) {
          field.declared().forbid("goes with a collection", "sort");
        }
        if (field.isCollection()) {
          checkCollection(entity, field, program.symbols());
        } else if (field.isComputed()) {
          checkComputed(field);
        } else if (field.type() != null) {
          checkStored(field);
        }
      }
    }
  }

  private static void checkTitle(EntitySymbol entity) {
    SourceString title = entity.declared().text("title");
    if (title != null && entity.declared().checkKnown(title, "field", entity.readableFields())) {
      FieldSymbol field = entity.fields().get(title.text());
      if (field != null && field.isCollection()) {
        entity.declared().error(title.position(), "A collection cannot be the title.");
      } else if (field != null && field.type() instanceof FieldType.ListOf) {
        entity
            .declared()
            .error(
                title.position(),
                "A list cannot be the title. Derive a string from it with join().");
      }
    }
  }

  private static void checkCollection(EntitySymbol entity, FieldSymbol field, SymbolTable symbols) {
    Declaration declared = field.declared();
    declared.forbid(
        "does not apply to a collection",
        "required",
        "default",
        "immutable",
        "unique",
        "initial",
        "derive",
        "count",
        "sum",
        "restate",
        "migrate",
        "freezeOn");
    if (field.extreme() != null) {
      declared.forbid("does not apply to a collection", field.extreme());
    }
    if (field.memberEntity() != null) {
      IndexChecks.checkSort(declared, symbols.entity(field.memberEntity()));
    }
    SourceString by = declared.text("by");
    if (by != null && field.memberEntity() != null) {
      checkRefersBack(entity, declared, symbols.entity(field.memberEntity()), by);
    }
  }

  private static void checkRefersBack(
      EntitySymbol entity, Declaration collection, EntitySymbol members, SourceString by) {
    FieldSymbol ref = members.fields().get(by.text());
    if (ref == null) {
      collection.reportUnknown(by, "field", members.fields().keySet());
    } else if (ref.isCollection()
        || (ref.type() != null
            && !(ref.type() instanceof FieldType.Ref back && back.to().equals(entity.name())))) {
      collection.error(
          by.position(),
          "%s of %s is not a ref to %s.".formatted(by.quoted(), members.name(), entity.name()));
    }
  }

  private static void checkComputed(FieldSymbol field) {
    String reason = "does not apply to a computed field";
    Declaration declared = field.declared();
    boolean isRollup = !declared.has("derive") && field.extreme() == null;
    if (field.extreme() != null) {
      checkExtreme(field, field.extreme());
    } else if (isRollup) {
      checkStartsAtZero(field);
      if (declared.has("count")) {
        declared.forbid("cannot stand beside 'count'", "sum");
      }
    } else {
      declared.forbid("cannot stand beside 'derive'", "count", "sum", "where");
      if (field.type() instanceof FieldType.Ref) {
        declared.errorInValue("type", "A computed field cannot be a ref.");
      } else if (field.type() instanceof FieldType.File) {
        declared.errorInValue("type", "A computed field cannot be a file. Copy one with 'set'.");
      }
    }
    // A count or a sum starts at 0, so its author may say so.
    JsonNode start = declared.value("default");
    if (!isRollup || start == null || !start.isNumber() || start.decimalValue().signum() != 0) {
      declared.forbid(reason, "default");
    }
    declared.forbid(reason, "initial", "migrate");
    if (field.isImmutable()) {
      declared.forbid(reason, "immutable");
    }
  }

  private static void checkExtreme(FieldSymbol field, String key) {
    Declaration declared = field.declared();
    String beside = "cannot stand beside '" + key + "' over a collection";
    declared.forbid(beside, "derive", "count", "sum");
    if (key.equals("min") && FieldTypeReader.isExtreme(declared, "max")) {
      declared.forbid(beside, "max");
    }
    if (field.isRequired()) {
      declared.forbid(beside + ", which is absent when there are no members", "required");
    }
  }

  private static void checkStored(FieldSymbol field) {
    Declaration declared = field.declared();
    if (!declared.mentions("count") && !declared.mentions("sum")) {
      declared.forbid("goes with a collection, 'count', 'sum', 'min' or 'max'", "where");
    }
    if (declared.flag("restate", false)) {
      declared.forbid("goes with 'derive', 'count', 'sum', 'min' or 'max'", "restate");
    }
    declared.forbid("goes with 'derive', 'count', 'sum', 'min' or 'max'", "freezeOn");
    if (declared.has("initial")) {
      declared.forbid("cannot stand beside 'initial'", "default");
    }
    if (field.type() instanceof FieldType.File) {
      declared.forbid("does not apply to a file. Copy one with an action's 'set'", "migrate");
    }
    if (!field.facet().name().equals(SymbolTable.IDENTITY)
        && !field.hasInitialValue()
        && field.isRequired()) {
      declared.error(
          "The %s is required, but nothing can fill it at creation. Give it a 'default' or an 'initial', or move it to the identity facet."
              .formatted(declared));
    }
  }

  private static void checkStartsAtZero(FieldSymbol field) {
    FieldType type = field.type();
    if (type == null) {
      return;
    }
    if (!(type instanceof FieldType.Whole || type instanceof FieldType.Decimal)) {
      field.declared().errorInValue("type", "A count or a sum is an integer or a decimal.");
      return;
    }
    try {
      FieldValues.read(type, Json.NODES.numberNode(0));
    } catch (InvalidValue invalid) {
      field
          .declared()
          .error("A count or a sum starts at 0, but this one " + invalid.getMessage() + ".");
    }
  }
}

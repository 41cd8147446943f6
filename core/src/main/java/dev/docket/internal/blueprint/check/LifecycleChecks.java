package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Checks a facet's lifecycle, and the states that its actions name. */
final class LifecycleChecks {
  private LifecycleChecks() {}

  static void run(CompiledProgram program) {
    for (EntitySymbol entity : program.symbols().entities().values()) {
      entity.facets().values().forEach(facet -> check(entity, facet));
    }
    program.symbols().actions().values().forEach(LifecycleChecks::check);
  }

  private static void check(EntitySymbol entity, FacetSymbol facet) {
    Declaration body = facet.body();
    SourceString name = body.text("lifecycle");
    if (name == null || !body.checkKnown(name, "field", entity.fields().keySet())) {
      return;
    }
    FieldSymbol field = requireNonNull(entity.fields().get(name.text()));
    if (!field.facet().name().equals(facet.name())) {
      body.error(
          name.position(),
          "A lifecycle is a field of its own facet, and %s belongs to %s."
              .formatted(name.quoted(), field.facet().token()));
    } else if (!field.isStored()
        || (field.type() != null && !(field.type() instanceof FieldType.Choice))) {
      body.error(
          name.position(),
          "A lifecycle is a stored enum field, and " + name.quoted() + " is not one.");
    } else if (!canStart(field)) {
      body.error(
          name.position(),
          "No instance can enter this lifecycle. Give " + name.quoted() + " a 'default'.");
    }
  }

  private static void check(ActionSymbol action) {
    Declaration declared = action.declared();
    if (action.kind() == Kind.CREATE) {
      declared.forbid("does not apply to 'create'", "from");
    } else if (action.kind() == Kind.DELETE) {
      declared.forbid("does not apply to 'delete'", "to");
    }
    FieldSymbol field = action.lifecycle();
    if (!action.facet().body().mentions("lifecycle")) {
      // An action may test another facet's lifecycle, but may not change it.
      declared.forbid(
          "needs a 'lifecycle' in this facet. To move another facet's, call its action with 'then'",
          "to");
      if (field == null) {
        declared.forbid(
            "needs a 'lifecycle' in this facet, or just one in the entity that has these states",
            "from");
      }
    }
    if (field != null && field.type() instanceof FieldType.Choice states) {
      Stream.concat(declared.strings("from").stream(), Stream.ofNullable(declared.text("to")))
          .forEach(state -> declared.checkKnown(state, "state", states.choices()));
      if (field.isImmutable() && action.kind() != Kind.CREATE) {
        declared.forbid("would write '" + field.name() + "', which is immutable", "to");
      }
    }
    JsonNode from = declared.value("from");
    if (from != null && from.isArray() && from.isEmpty()) {
      declared.errorInValue("from", "'from' needs at least one state. Leave it out to allow all.");
    }
  }

  /** A required field with no initial value passes here, because it is reported elsewhere. */
  private static boolean canStart(FieldSymbol field) {
    return field.hasInitialValue()
        || field.isRequired()
        || field.facet().name().equals(SymbolTable.IDENTITY)
        || field.facet().body().children("actions").stream()
            .anyMatch(action -> !action.has("from"));
  }
}

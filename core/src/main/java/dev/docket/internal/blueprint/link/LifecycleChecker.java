package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks a facet's lifecycle, and the states that its actions name. */
final class LifecycleChecker {
  private LifecycleChecker() {}

  static void check(EntitySymbol entity, FacetSymbol facet) {
    Declaration body = facet.body();
    SourceString name = body.text("lifecycle");
    if (name == null || !body.checkKnown(name, "field", entity.fields().keySet())) {
      return;
    }
    FieldSymbol field = requireNonNull(entity.fields().get(name.text()));
    if (!field.facet().name().equals(facet.name())) {
      body.error(
          name.position(),
          "A lifecycle is a field of its own facet, and "
              + name.quoted()
              + " belongs to "
              + field.facet().token()
              + ".");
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

  /** Gives the field that the action's states belong to, or null if it names none. */
  static @Nullable String check(ActionSymbol action) {
    Declaration declared = action.declared();
    if (action.kind() == Kind.CREATE) {
      declared.forbid("does not apply to 'create'", "from");
    } else if (action.kind() == Kind.DELETE) {
      declared.forbid("does not apply to 'delete'", "to");
    }
    if (!declared.has("from") && !declared.has("to")) {
      return null;
    }
    FieldSymbol field =
        action.facet().body().mentions("lifecycle")
            ? fieldOf(action.entity(), action.facet())
            : lifecycleOfAnotherFacet(action);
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
    return field == null ? null : field.name();
  }

  /**
   * Finds the lifecycle for an action whose facet has none. An action may test another facet's
   * lifecycle, but may not change it.
   */
  private static @Nullable FieldSymbol lifecycleOfAnotherFacet(ActionSymbol action) {
    Declaration declared = action.declared();
    declared.forbid(
        "needs a 'lifecycle' in this facet. To move another facet's, call its action with 'then'",
        "to");
    List<String> from = declared.strings("from").stream().map(SourceString::text).toList();
    List<FieldSymbol> all =
        action.entity().facets().values().stream()
            .flatMap(facet -> Stream.ofNullable(fieldOf(action.entity(), facet)))
            .toList();
    List<FieldSymbol> fitting =
        all.size() == 1
            ? all
            : all.stream()
                .filter(
                    field ->
                        field.type() instanceof FieldType.Choice states
                            && states.choices().containsAll(from))
                .toList();
    if (fitting.size() == 1) {
      return fitting.get(0);
    }
    declared.forbid(
        "needs a 'lifecycle' in this facet, or just one in the entity that has these states",
        "from");
    return null;
  }

  private static @Nullable FieldSymbol fieldOf(EntitySymbol entity, FacetSymbol facet) {
    return entity.fields().get(facet.body().string("lifecycle"));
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

package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration.Kind;
import dev.docket.blueprint.FieldType;
import dev.docket.link.Outline.ActionPart;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FacetPart;
import dev.docket.link.Outline.FieldPart;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks a facet's lifecycle, and the states that its actions name. */
final class Lifecycles {
  private Lifecycles() {}

  static void check(EntityPart entity, FacetPart facet) {
    Declaration body = facet.body();
    Word name = body.text("lifecycle");
    if (name == null || !body.knows(name, "field", entity.fields().keySet())) {
      return;
    }
    FieldPart field = requireNonNull(entity.fields().get(name.text()));
    if (!field.facet().name().equals(facet.name())) {
      body.fault(
          name.position(),
          "A lifecycle is a field of its own facet, and "
              + name.quoted()
              + " belongs to "
              + field.facet().token()
              + ".");
    } else if (!field.isStored()
        || (field.type() != null && !(field.type() instanceof FieldType.Choice))) {
      body.fault(
          name.position(),
          "A lifecycle is a stored enum field, and " + name.quoted() + " is not one.");
    } else if (!canStart(field)) {
      body.fault(
          name.position(),
          "No instance can enter this lifecycle. Give " + name.quoted() + " a 'default'.");
    }
  }

  /** Gives the field that the action's states belong to, or null if it names none. */
  static @Nullable String check(ActionPart action) {
    Declaration declared = action.declared();
    if (action.kind() == Kind.CREATE) {
      declared.refuse("does not apply to 'create'", "from");
    } else if (action.kind() == Kind.DELETE) {
      declared.refuse("does not apply to 'delete'", "to");
    }
    if (!declared.has("from") && !declared.has("to")) {
      return null;
    }
    FieldPart field =
        action.facet().body().mentions("lifecycle")
            ? fieldOf(action.entity(), action.facet())
            : borrowed(action);
    if (field != null && field.type() instanceof FieldType.Choice states) {
      Stream.concat(declared.words("from").stream(), Stream.ofNullable(declared.text("to")))
          .forEach(state -> declared.knows(state, "state", states.choices()));
      if (field.isImmutable() && action.kind() != Kind.CREATE) {
        declared.refuse("would write '" + field.name() + "', which is immutable", "to");
      }
    }
    JsonNode from = declared.value("from");
    if (from != null && from.isArray() && from.isEmpty()) {
      declared.faultInValue("from", "'from' needs at least one state. Leave it out to allow all.");
    }
    return field == null ? null : field.name();
  }

  /**
   * Finds the lifecycle for an action whose facet has none. An action may test another facet's
   * lifecycle, but may not change it.
   */
  private static @Nullable FieldPart borrowed(ActionPart action) {
    Declaration declared = action.declared();
    declared.refuse(
        "needs a 'lifecycle' in this facet. To move another facet's, call its action with 'then'",
        "to");
    List<String> from = declared.words("from").stream().map(Word::text).toList();
    List<FieldPart> all =
        action.entity().facets().values().stream()
            .flatMap(facet -> Stream.ofNullable(fieldOf(action.entity(), facet)))
            .toList();
    List<FieldPart> fitting =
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
    declared.refuse(
        "needs a 'lifecycle' in this facet, or just one in the entity that has these states",
        "from");
    return null;
  }

  private static @Nullable FieldPart fieldOf(EntityPart entity, FacetPart facet) {
    return entity.fields().get(facet.body().string("lifecycle"));
  }

  /** A required field with no initial value passes here, because it is reported elsewhere. */
  private static boolean canStart(FieldPart field) {
    return field.startsFilled()
        || field.isRequired()
        || field.facet().name().equals(Outline.IDENTITY)
        || field.facet().body().children("actions").stream()
            .anyMatch(action -> !action.has("from"));
  }
}

package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration.Kind;
import dev.docket.blueprint.FieldType;
import dev.docket.link.Outline.ActionPart;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FacetPart;
import dev.docket.link.Outline.FieldPart;
import java.util.stream.Stream;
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

  static void check(ActionPart action) {
    Declaration declared = action.declared();
    if (action.kind() == Kind.CREATE) {
      declared.refuse("does not apply to 'create'", "from");
    } else if (action.kind() == Kind.DELETE) {
      declared.refuse("does not apply to 'delete'", "to");
    }
    if (!action.facet().body().mentions("lifecycle")) {
      declared.refuse(
          "needs a 'lifecycle' in this facet. To test another facet's state, write a rule",
          "from",
          "to");
      return;
    }
    FieldPart field = action.entity().fields().get(action.facet().body().string("lifecycle"));
    if (field != null && field.type() instanceof FieldType.Choice states) {
      Stream.concat(declared.words("from").stream(), Stream.ofNullable(declared.text("to")))
          .forEach(state -> declared.knows(state, "state", states.choices()));
      if (field.isImmutable() && action.kind() != Kind.CREATE) {
        declared.refuse("would write '" + field.name() + "', which is immutable", "to");
      }
    }
    JsonNode from = declared.value("from");
    if (from != null && from.isEmpty()) {
      declared.faultInValue("from", "'from' needs at least one state. Leave it out to allow all.");
    }
  }

  /** A required field that nothing fills has a fault of its own. */
  private static boolean canStart(FieldPart field) {
    return field.startsFilled()
        || field.isRequired()
        || field.facet().name().equals(Outline.IDENTITY)
        || field.facet().body().children("actions").stream()
            .anyMatch(action -> !action.has("from"));
  }
}

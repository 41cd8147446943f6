package dev.docket.internal.discovery;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.QualifiedField;
import java.util.HashSet;
import java.util.Set;

/**
 * Selects the declarations that a manifest shows. It grants no access: every request is checked on
 * its own.
 */
final class VisibilityFilter {
  private final Actor actor;
  private final boolean whole;
  private final Set<String> entities = new HashSet<>();
  private final Set<QualifiedField> fields = new HashSet<>();

  private VisibilityFilter(Actor actor, boolean whole) {
    this.actor = actor;
    this.whole = whole;
  }

  static VisibilityFilter whole(Actor actor) {
    return new VisibilityFilter(actor, true);
  }

  /**
   * Shows the projections and actions that the actor's roles allow, and the entities and fields
   * that they use.
   */
  static VisibilityFilter usableBy(Actor actor, EffectiveBlueprint program) {
    VisibilityFilter visibility = new VisibilityFilter(actor, false);
    for (Entity entity : program.entities().values()) {
      entity.projections().values().stream()
          .filter(visibility::shows)
          .forEach(projection -> visibility.add(entity, projection));
    }
    program.actions().values().stream()
        .filter(visibility::shows)
        .forEach(action -> visibility.add(program.entity(action.entity()), action));
    return visibility;
  }

  boolean showsSource() {
    return actor.has(Roles.ADMIN) || actor.has(Roles.AUDITOR);
  }

  boolean showsChecks(ActionDeclaration action) {
    return showsSource() || actor.isAdmittedBy(action.roles());
  }

  boolean shows(Entity entity) {
    return whole || entities.contains(entity.name());
  }

  boolean shows(String entity, String field) {
    return whole || fields.contains(new QualifiedField(entity, field));
  }

  boolean shows(Projection projection) {
    return whole || actor.has(Roles.AUDITOR) || actor.isAdmittedBy(projection.roles());
  }

  boolean shows(ActionDeclaration action) {
    return whole || actor.isAdmittedBy(action.roles());
  }

  private void add(Entity entity, Projection projection) {
    add(entity, "id");
    projection.fields().forEach(path -> add(entity, path));
  }

  private void add(Entity entity, ActionDeclaration action) {
    add(entity, "id");
    if (action.kind() != ActionDeclaration.Kind.DOMAIN) {
      action.inputs().keySet().forEach(input -> add(entity, input));
    }
    if (action.stateField() != null) {
      add(entity, action.stateField());
    }
  }

  private void add(Entity entity, String field) {
    entities.add(entity.name());
    fields.add(new QualifiedField(entity.name(), field));
  }
}

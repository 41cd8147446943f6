package dev.docket.discovery;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.FieldName;
import dev.docket.blueprint.Projection;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import java.util.HashSet;
import java.util.Set;

/**
 * Selects the declarations that a manifest shows. It grants no access: every request is checked on
 * its own.
 */
final class Sight {
  private final Actor actor;
  private final boolean whole;
  private final Set<String> entities = new HashSet<>();
  private final Set<FieldName> fields = new HashSet<>();

  private Sight(Actor actor, boolean whole) {
    this.actor = actor;
    this.whole = whole;
  }

  static Sight whole(Actor actor) {
    return new Sight(actor, true);
  }

  /**
   * Shows the projections and actions that the actor's roles allow, and the entities and fields
   * that they use.
   */
  static Sight usable(Actor actor, EffectiveBlueprint program) {
    Sight sight = new Sight(actor, false);
    for (Entity entity : program.entities().values()) {
      entity.projections().values().stream()
          .filter(sight::sees)
          .forEach(projection -> sight.add(entity, projection));
    }
    program.actions().values().stream()
        .filter(sight::sees)
        .forEach(action -> sight.add(program.entity(action.entity()), action));
    return sight;
  }

  boolean seesSource() {
    return actor.has(Roles.ADMIN) || actor.has(Roles.AUDITOR);
  }

  boolean seesChecks(ActionDeclaration action) {
    return seesSource() || actor.isAdmittedBy(action.roles());
  }

  boolean sees(Entity entity) {
    return whole || entities.contains(entity.name());
  }

  boolean sees(String entity, String field) {
    return whole || fields.contains(new FieldName(entity, field));
  }

  boolean sees(Projection projection) {
    return whole || actor.has(Roles.AUDITOR) || actor.isAdmittedBy(projection.roles());
  }

  boolean sees(ActionDeclaration action) {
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
    fields.add(new FieldName(entity.name(), field));
  }
}

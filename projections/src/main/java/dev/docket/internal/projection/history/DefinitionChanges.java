package dev.docket.internal.projection.history;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.table.FieldShape;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Compares two programs, to find the entities to which they would give different values from the
 * same events.
 */
public final class DefinitionChanges {
  private DefinitionChanges() {}

  /**
   * The ids of the entities in which a field that both programs have is defined otherwise, and of
   * those that count or sum them.
   */
  public static Set<Integer> changedEntities(FieldLineage lineage) {
    Set<Integer> changed = new HashSet<>();
    lineage
        .byEntity()
        .forEach(
            (id, links) -> {
              Entity was = lineage.earlier().codec(id).orElseThrow().entity();
              Entity is = lineage.later().codec(id).orElseThrow().entity();
              if (links.stream()
                  .anyMatch(
                      link ->
                          !definition(lineage.earlier(), was, link.was())
                              .equals(definition(lineage.later(), is, link.is())))) {
                addWithOwners(lineage.earlier(), was, changed);
              }
            });
    changed.retainAll(lineage.byEntity().keySet());
    return changed;
  }

  private static void addWithOwners(Program program, Entity entity, Set<Integer> ids) {
    if (ids.add(program.codec(entity).id())) {
      for (QualifiedField rollup : entity.rollups()) {
        addWithOwners(program, program.blueprint().entity(rollup.entity()), ids);
      }
    }
  }

  private static List<Object> definition(Program program, Entity entity, Field field) {
    return List.of(
        program.codec(entity).fieldId(field),
        field.type() instanceof FieldType.Decimal decimal ? decimal.scale() : 0,
        field.type() instanceof FieldType.Ref,
        FieldShape.describe(program, entity, field));
  }
}

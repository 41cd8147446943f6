package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Facet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds out whether a deployment must check stored instances against its invariants. */
public final class InvariantChanges {
  private InvariantChanges() {}

  /**
   * Whether an instance that meets the old invariants might break the new ones, given the same
   * values.
   */
  public static boolean existIn(SchemaEvolution evolution) {
    EffectiveBlueprint before = evolution.current().blueprint();
    EffectiveBlueprint after = evolution.next().blueprint();
    for (var pair : evolution.predecessors().entrySet()) {
      Entity entity = after.entity(pair.getKey());
      if (!entity.invariants().isEmpty()
          && (layoutChanged(evolution)
              || !signatures(before, pair.getValue()).containsAll(signatures(after, entity)))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether names or collections have changed, so that an unchanged expression might read other
   * values.
   */
  private static boolean layoutChanged(SchemaEvolution evolution) {
    Program next = evolution.next();
    for (var pair : evolution.predecessors().entrySet()) {
      String name = pair.getKey();
      if (!Objects.equals(
              next.layout().entities().get(name), evolution.current().layout().entities().get(name))
          || !next.blueprint().entity(name).collections().equals(pair.getValue().collections())) {
        return true;
      }
    }
    return false;
  }

  /** Each invariant's text, with its functions and the settings that it can see. */
  private static List<List<Object>> signatures(EffectiveBlueprint program, Entity entity) {
    return entity.invariants().stream()
        .map(
            invariant -> {
              Facet facet = entity.facets().get(invariant.facet());
              boolean configured =
                  invariant.condition().paths().stream()
                      .anyMatch(path -> path.startsWith("config"));
              return List.<Object>of(
                  invariant.condition().source(),
                  invariant.condition().functions().stream()
                      .map(DeclaredFunction::definition)
                      .toList(),
                  configured ? program.config() : Map.of(),
                  facet == null ? Map.of() : facet.params());
            })
        .toList();
  }
}

package dev.docket.internal.projection.migration;

import dev.docket.deployment.BlueprintDiff;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Counts the instances and stored values that the next program no longer shows. */
final class HiddenValueCounter {
  private HiddenValueCounter() {}

  /**
   * In every tenant. Empty if the snapshot's program is no longer the one that the next follows.
   */
  static List<BlueprintDiff.Hidden> count(ReadSnapshot snapshot, Program next) {
    Program current = snapshot.program();
    if (current.generation() + 1 != next.generation()) {
      return List.of();
    }
    var tables =
        new StoredInstances(snapshot.sql(), snapshot.version(InstanceReadModel.MODEL), current);
    FieldLineage lineage = FieldLineage.between(current, next);
    List<BlueprintDiff.Hidden> hidden = new ArrayList<>();
    for (Entity entity : current.blueprint().entities().values()) {
      int id = current.codec(entity).id();
      if (next.codec(id).isEmpty()) {
        hidden.add(
            new BlueprintDiff.Hidden(entity.name(), "instance", tables.countLive(entity, null)));
        continue;
      }
      List<Field> kept = lineage.links(id).stream().map(FieldLineage.Link::was).toList();
      for (Field field : entity.fieldsAsAuthored()) {
        Field holder = field.freeze() == null ? field : entity.field(field.freeze().kept());
        if (holder.isStored() && !kept.contains(field)) {
          hidden.add(
              new BlueprintDiff.Hidden(field.token(), "value", tables.countLive(entity, holder)));
        }
      }
    }
    return hidden.stream().sorted(Comparator.comparing(BlueprintDiff.Hidden::token)).toList();
  }
}

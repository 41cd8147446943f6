package dev.docket.internal.projection.migration;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.StoredInstances;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/** Looks up the instances that are not deleted in one program's tables. */
record LiveInstances(StoredInstances tables, Program program) {
  LiveInstances(DSLContext sql, ReadModelVersion version, Program program) {
    this(new StoredInstances(sql, version, program), program);
  }

  Optional<Row> find(InstanceStream instance) {
    return program
        .codec(instance.entityId())
        .flatMap(codec -> tables.state(instance.tenant()).find(codec.entity(), instance.id()))
        .filter(row -> !row.deleted());
  }

  /**
   * The instances, and all their direct and indirect owners in either program's collections, whose
   * invariants and computed fields depend on them.
   */
  static Set<InstanceStream> withOwners(
      Set<InstanceStream> instances, LiveInstances old, LiveInstances next) {
    Set<InstanceStream> all = new LinkedHashSet<>(instances);
    Deque<InstanceStream> unvisited = new ArrayDeque<>(instances);
    while (!unvisited.isEmpty()) {
      InstanceStream member = unvisited.remove();
      Stream.concat(old.owners(member), next.owners(member))
          .filter(all::add)
          .forEach(unvisited::add);
    }
    return all;
  }

  private Stream<InstanceStream> owners(InstanceStream member) {
    Row row = find(member).orElse(null);
    List<InstanceStream> owners = new ArrayList<>();
    if (row != null) {
      for (Field field : row.entity().slots()) {
        if (field.type() instanceof FieldType.Ref ref && row.get(field) instanceof String id) {
          Entity owner = program.blueprint().entity(ref.to());
          if (owner.collects(row.entity(), field)) {
            owners.add(new InstanceStream(member.tenant(), program.codec(owner).id(), id));
          }
        }
      }
    }
    return owners.stream();
  }
}

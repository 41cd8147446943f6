package dev.docket.internal.projection.migration;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.InstanceProjector;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * Looks up the instances that are not deleted in one program's tables, and caches a few. While it
 * is in use, the tables may change only through {@link #apply}.
 */
final class LiveInstances {
  private static final InstanceReadModel MODEL = InstanceReadModel.withCacheBytes(8 << 20);

  private final Program program;
  private final StoredInstances tables;
  private final InstanceProjector rows;

  LiveInstances(DSLContext sql, ReadModelVersion version, Program program) {
    this.program = program;
    tables = new StoredInstances(sql, version, program);
    rows = MODEL.projector(sql, version, program);
  }

  Program program() {
    return program;
  }

  StoredInstances tables() {
    return tables;
  }

  State state(String tenant) {
    return rows.state(tenant);
  }

  Optional<Row> find(InstanceStream instance) {
    return program
        .codec(instance.entityId())
        .flatMap(codec -> state(instance.tenant()).find(codec.entity(), instance.id()))
        .filter(row -> !row.deleted());
  }

  /** Caches instances that are about to be looked up. */
  void load(Collection<InstanceStream> instances) {
    rows.load(instances.stream());
  }

  /** Hands over each instance of an entity, with the row that the next tables have for it. */
  void forEachPair(int entityId, LiveInstances next, PairConsumer action) {
    Entity successor = next.program.codec(entityId).orElseThrow().entity();
    tables.forEach(
        program.codec(entityId).orElseThrow().entity(),
        (tenant, row) -> {
          rows.cache(tenant, row);
          next.rows.readAhead(tenant, successor, row.id());
          action.accept(tenant, row, next.state(tenant).find(successor, row.id()).orElseThrow());
        });
  }

  interface PairConsumer {
    void accept(String tenant, Row old, Row next);
  }

  void apply(LoggedEvent event) {
    rows.apply(event);
    rows.flush();
  }

  /**
   * The instances, and all their direct and indirect owners in either program's collections, whose
   * invariants and computed fields depend on them.
   */
  static Set<InstanceStream> withOwners(
      Set<InstanceStream> instances, LiveInstances old, LiveInstances next) {
    Set<InstanceStream> all = new LinkedHashSet<>(instances);
    for (List<InstanceStream> members = List.copyOf(instances); !members.isEmpty(); ) {
      members = Stream.concat(old.owners(members), next.owners(members)).filter(all::add).toList();
    }
    return all;
  }

  private Stream<InstanceStream> owners(List<InstanceStream> instances) {
    List<InstanceStream> members =
        instances.stream().filter(instance -> ownerRefs(instance).findAny().isPresent()).toList();
    load(members);
    return members.stream()
        .flatMap(
            member ->
                ownerRefs(member)
                    .flatMap(
                        ref ->
                            find(member)
                                .map(row -> (String) row.get(ref))
                                .map(
                                    id ->
                                        new InstanceStream(
                                            member.tenant(), program.codec(target(ref)).id(), id))
                                .stream()));
  }

  /** The refs by which collections take the instance as a member. */
  private Stream<Field> ownerRefs(InstanceStream instance) {
    return program.codec(instance.entityId()).map(EntityCodec::entity).stream()
        .flatMap(
            entity ->
                entity.slots().stream()
                    .filter(
                        field ->
                            field.type() instanceof FieldType.Ref
                                && target(field).collects(entity, field)));
  }

  private Entity target(Field ref) {
    return program.blueprint().entity(((FieldType.Ref) ref.type()).to());
  }
}

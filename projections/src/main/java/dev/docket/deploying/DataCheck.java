package dev.docket.deploying;

import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.UniqueKey;
import dev.docket.decision.Standing;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Hazard;
import dev.docket.deployment.Program;
import dev.docket.deployment.Succession;
import dev.docket.format.Format;
import dev.docket.instance.InstanceEvent;
import dev.docket.instance.InstanceStream;
import dev.docket.log.LogReader;
import dev.docket.log.StreamId;
import dev.docket.readmodel.Edition;
import dev.docket.state.Computed;
import dev.docket.state.Row;
import dev.docket.state.Rows;
import dev.docket.state.State;
import dev.docket.tables.StoredInstances;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * Checks the data against a new program: the old tables for values that would be lost, and the new
 * ones for unique keys, computed fields and invariants. Writes go on meanwhile, so after one pass
 * over everything it checks what each later stretch of the log touched, the last inside the writer.
 */
final class DataCheck {
  private static final String DUPLICATE = "Instances share a value that must be unique.";

  /** Leaves a computed field's failures as the only effect of a write. */
  private static final Rows NOWHERE =
      new Rows() {
        @Override
        public Optional<Row> find(Entity entity, String id) {
          return Optional.empty();
        }

        @Override
        public void put(Row row) {}
      };

  private final Succession succession;
  private final Edition oldEdition;
  private final Edition newEdition;
  private final EffectiveBlueprint blueprint;

  DataCheck(Succession succession, Edition oldEdition, Edition newEdition) {
    this.succession = succession;
    this.oldEdition = oldEdition;
    this.newEdition = newEdition;
    this.blueprint = succession.next().blueprint();
  }

  void checkAll(DSLContext sql) {
    var conflicts = new Conflicts();
    for (Entity entity : succession.current().blueprint().entities().values()) {
      if (succession.hazards().stream()
          .anyMatch(hazard -> hazard.entity().name().equals(entity.name()))) {
        oldTables(sql).forEach(entity, (tenant, row) -> checkOld(row, conflicts));
      }
    }
    StoredInstances tables = newTables(sql);
    for (Entity entity : blueprint.entities().values()) {
      if (!entity.invariants().isEmpty()
          || !entity.rollups().isEmpty()
          || entity.slots().stream().anyMatch(field -> !field.isStored())) {
        tables.forEach(entity, (tenant, row) -> checkNew(tables.state(tenant), row, conflicts));
      }
      entity.uniqueKeys().forEach(key -> noteDuplicates(tables, entity, key, conflicts));
    }
    conflicts.refuseIfAny();
  }

  /**
   * Checks what the log touched between two positions, which {@code fold} takes the new tables
   * through.
   */
  void checkStretch(DSLContext sql, LogReader log, long after, long upTo, Runnable fold) {
    Set<InstanceStream> touched = new LinkedHashSet<>();
    log.forEach(
        after,
        upTo,
        Format.CODEC.namesOf(InstanceEvent.TYPES),
        entry -> touched.add(InstanceStream.of(StreamId.parse(entry.stream()))));
    StoredInstances tables = newTables(sql);
    Set<InstanceStream> affected =
        withOwners(tables, touched); // Those that they are about to leave.
    fold.run();
    var conflicts = new Conflicts();
    StoredInstances old = oldTables(sql);
    touched.forEach(
        instance ->
            live(old, succession.current(), instance).ifPresent(row -> checkOld(row, conflicts)));
    Set<String> duplicated = new HashSet<>();
    for (InstanceStream instance : withOwners(tables, affected)) {
      live(tables, succession.next(), instance)
          .ifPresent(
              row -> {
                checkNew(tables.state(instance.tenant()), row, conflicts);
                for (UniqueKey key : row.entity().uniqueKeys()) {
                  if (tables.isDuplicate(instance.tenant(), row, key)
                      && duplicated.add(key.token())) {
                    noteDuplicates(tables, row.entity(), key, conflicts);
                  }
                }
              });
    }
    conflicts.refuseIfAny();
  }

  private void checkOld(Row row, Conflicts conflicts) {
    for (Hazard hazard : succession.hazards()) {
      if (hazard.entity().name().equals(row.entity().name()) && hazard.hits().test(row)) {
        conflicts.add(hazard.token(), hazard.message(), row.id());
      }
    }
  }

  private void checkNew(State state, Row row, Conflicts conflicts) {
    new Computed(
            blueprint,
            (field, cause) ->
                conflicts.add(
                    field.token(), "The field cannot be computed: " + cause + ".", row.id()))
        .write(NOWHERE, null, row);
    Standing.broken(blueprint, state, row)
        .forEach(
            invariant ->
                conflicts.add(invariant.token(), "Instances break the invariant.", row.id()));
  }

  private static void noteDuplicates(
      StoredInstances tables, Entity entity, UniqueKey key, Conflicts conflicts) {
    StoredInstances.Duplicates duplicates = tables.duplicates(entity, key);
    if (duplicates.count() > 0) {
      conflicts.add(new DataConflict(key.token(), DUPLICATE, duplicates.count(), duplicates.ids()));
    }
  }

  /**
   * The instances, and all above them in collections, whose invariants and computed fields rest on
   * theirs.
   */
  private Set<InstanceStream> withOwners(StoredInstances tables, Set<InstanceStream> instances) {
    Set<InstanceStream> all = new LinkedHashSet<>(instances);
    Deque<InstanceStream> unvisited = new ArrayDeque<>(instances);
    while (!unvisited.isEmpty()) {
      InstanceStream member = unvisited.remove();
      live(tables, succession.next(), member).stream()
          .flatMap(row -> owners(member.tenant(), row))
          .filter(all::add)
          .forEach(unvisited::add);
    }
    return all;
  }

  private Stream<InstanceStream> owners(String tenant, Row row) {
    return row.entity().slots().stream()
        .flatMap(
            field ->
                field.type() instanceof FieldType.Ref ref
                        && row.get(field) instanceof String id
                        && blueprint.entity(ref.to()).collects(row.entity(), field)
                    ? Stream.of(
                        new InstanceStream(
                            tenant, succession.next().codec(blueprint.entity(ref.to())).id(), id))
                    : Stream.empty());
  }

  private static Optional<Row> live(
      StoredInstances tables, Program program, InstanceStream instance) {
    return program
        .codec(instance.entityId())
        .flatMap(codec -> tables.state(instance.tenant()).find(codec.entity(), instance.id()))
        .filter(row -> !row.deleted());
  }

  private StoredInstances oldTables(DSLContext sql) {
    return new StoredInstances(sql, oldEdition, succession.current());
  }

  private StoredInstances newTables(DSLContext sql) {
    return new StoredInstances(sql, newEdition, succession.next());
  }
}

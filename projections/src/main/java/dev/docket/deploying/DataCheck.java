package dev.docket.deploying;

import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.UniqueKey;
import dev.docket.decision.Standing;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Hazard;
import dev.docket.deployment.Program;
import dev.docket.deployment.Restatement;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;

/**
 * Checks the data against a new program: the old tables for values that would be lost, the new ones
 * for unique keys, computed fields and invariants, and both for values that would change. Writes
 * continue meanwhile, so after one full pass it checks the instances that each later range of the
 * log touched. The last range is checked inside the writer.
 */
final class DataCheck {
  private static final String DUPLICATE = "Instances share a value that must be unique.";

  /** Discards writes, so that computing a row's fields has no effect except to report failures. */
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
  private final RestatementCheck restatements;
  private final ValueMigration migration;
  private final Edition oldEdition;
  private final Edition newEdition;
  private final EffectiveBlueprint blueprint;

  /**
   * If values are compared or migrated, the old and new tables must be at the same log position.
   */
  DataCheck(
      Succession succession,
      RestatementCheck restatements,
      ValueMigration migration,
      Edition oldEdition,
      Edition newEdition) {
    this.succession = succession;
    this.restatements = restatements;
    this.migration = migration;
    this.oldEdition = oldEdition;
    this.newEdition = newEdition;
    this.blueprint = succession.next().blueprint();
  }

  /**
   * Gives the new tables their migrated values, and returns the restatements that are permitted.
   */
  List<Restatement> checkAll(DSLContext sql) {
    StoredInstances old = oldTables(sql, oldEdition);
    migration.write(sql, newEdition, parts -> migration.forEachPart(old, parts));
    var conflicts = new Conflicts();
    for (Entity entity : succession.current().blueprint().entities().values()) {
      if (succession.hazards().stream()
          .anyMatch(hazard -> hazard.entity().name().equals(entity.name()))) {
        old.forEach(entity, (tenant, row) -> checkOld(row, conflicts));
      }
    }
    StoredInstances tables = newTables(sql);
    for (Entity entity : blueprint.entities().values()) {
      if (!entity.invariants().isEmpty()
          || !entity.rollups().isEmpty()
          || entity.slots().stream().anyMatch(field -> !field.isStored())) {
        tables.forEach(entity, (tenant, row) -> checkNew(tables.state(tenant), row, conflicts));
      }
      entity.uniqueKeys().forEach(key -> noteDuplicates(old, tables, entity, key, conflicts));
    }
    var permitted = new Conflicts();
    for (int entity : restatements.entities()) {
      old.forEach(
          succession.current().codec(entity).orElseThrow().entity(),
          (tenant, before) ->
              live(tables, succession.next(), new InstanceStream(tenant, entity, before.id()))
                  .ifPresent(
                      after -> restatements.compare(entity, before, after, conflicts, permitted)));
    }
    conflicts.refuseIfAny();
    return permitted.all().stream()
        .map(field -> new Restatement(field.token(), field.count(), field.ids()))
        .toList();
  }

  /**
   * Checks what the log touched between two positions, which {@code fold} takes the tables through.
   * Returns the migrated values that it had to change in the new ones.
   *
   * @param oldAtEnd the old program's tables once {@code fold} has run
   */
  List<ValueMigration.Part> checkStretch(
      DSLContext sql, LogReader log, long after, long upTo, Runnable fold, Edition oldAtEnd) {
    Set<InstanceStream> touched = new LinkedHashSet<>();
    log.forEach(
        after,
        upTo,
        Format.CODEC.namesOf(InstanceEvent.TYPES),
        entry -> touched.add(InstanceStream.of(StreamId.parse(entry.stream()))));
    StoredInstances tables = newTables(sql);
    Set<InstanceStream> leaving = withOwners(oldTables(sql, oldEdition), tables, touched);
    fold.run();
    StoredInstances old = oldTables(sql, oldAtEnd);
    Set<InstanceStream> affected = withOwners(old, tables, leaving);
    List<ValueMigration.Part> migrated = migrate(sql, old, tables, affected);

    var conflicts = new Conflicts();
    var permitted = new Conflicts();
    Set<String> duplicated = new HashSet<>();
    for (InstanceStream instance : affected) {
      Optional<Row> before = live(old, succession.current(), instance);
      before.ifPresent(row -> checkOld(row, conflicts));
      live(tables, succession.next(), instance)
          .ifPresent(
              row -> {
                before.ifPresent(
                    was ->
                        restatements.compare(instance.entityId(), was, row, conflicts, permitted));
                checkNew(tables.state(instance.tenant()), row, conflicts);
                for (UniqueKey key : row.entity().uniqueKeys()) {
                  if (tables.isDuplicate(instance.tenant(), row, key)
                      && duplicated.add(key.token())) {
                    noteDuplicates(old, tables, row.entity(), key, conflicts);
                  }
                }
              });
    }
    conflicts.refuseIfAny();
    return migrated;
  }

  private List<ValueMigration.Part> migrate(
      DSLContext sql, StoredInstances old, StoredInstances tables, Set<InstanceStream> instances) {
    if (migration.isEmpty()) {
      return List.of();
    }
    List<ValueMigration.Part> parts = new ArrayList<>();
    ValueMigration.Batch batch = migration.batch(parts::add);
    instances.stream()
        .sorted(
            Comparator.comparing(InstanceStream::tenant).thenComparing(InstanceStream::entityId))
        .forEach(
            instance -> {
              Row before = live(old, succession.current(), instance).orElse(null);
              Row after = live(tables, succession.next(), instance).orElse(null);
              if (before != null && after != null) {
                batch.add(instance.tenant(), instance.entityId(), before, after.values());
              }
            });
    batch.flush();
    migration.write(sql, newEdition, parts::forEach);
    return parts;
  }

  private void checkOld(Row row, Conflicts conflicts) {
    for (Hazard hazard : succession.hazards()) {
      if (hazard.entity().name().equals(row.entity().name()) && hazard.hits().test(row)) {
        conflicts.add(hazard.token(), hazard.message(), DataConflict.INSTANCE, row.id());
      }
    }
  }

  private void checkNew(State state, Row row, Conflicts conflicts) {
    new Computed(
            blueprint,
            (field, cause) ->
                conflicts.add(
                    field.token(),
                    "The field cannot be computed: " + cause + ".",
                    DataConflict.INSTANCE,
                    row.id()))
        .write(NOWHERE, null, row);
    Standing.broken(blueprint, state, row)
        .forEach(
            invariant ->
                conflicts.add(
                    invariant.token(),
                    "Instances break the invariant.",
                    DataConflict.INSTANCE,
                    row.id()));
  }

  private static void noteDuplicates(
      StoredInstances old,
      StoredInstances tables,
      Entity entity,
      UniqueKey key,
      Conflicts conflicts) {
    StoredInstances.Duplicates duplicates = tables.duplicates(entity, key, old);
    if (duplicates.count() > 0) {
      conflicts.add(
          new DataConflict(
              key.token(), DUPLICATE, DataConflict.INSTANCE, duplicates.count(), duplicates.ids()));
    }
  }

  /**
   * The instances, and all their direct and indirect owners in either program's collections, whose
   * invariants and computed fields depend on them.
   */
  private Set<InstanceStream> withOwners(
      StoredInstances old, StoredInstances tables, Set<InstanceStream> instances) {
    Set<InstanceStream> all = new LinkedHashSet<>(instances);
    Deque<InstanceStream> unvisited = new ArrayDeque<>(instances);
    while (!unvisited.isEmpty()) {
      InstanceStream member = unvisited.remove();
      Stream.concat(
              owners(old, succession.current(), member), owners(tables, succession.next(), member))
          .filter(all::add)
          .forEach(unvisited::add);
    }
    return all;
  }

  private static Stream<InstanceStream> owners(
      StoredInstances tables, Program program, InstanceStream member) {
    Row row = live(tables, program, member).orElse(null);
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

  private static Optional<Row> live(
      StoredInstances tables, Program program, InstanceStream instance) {
    return program
        .codec(instance.entityId())
        .flatMap(codec -> tables.state(instance.tenant()).find(codec.entity(), instance.id()))
        .filter(row -> !row.deleted());
  }

  private StoredInstances oldTables(DSLContext sql, Edition edition) {
    return new StoredInstances(sql, edition, succession.current());
  }

  private StoredInstances newTables(DSLContext sql) {
    return new StoredInstances(sql, newEdition, succession.next());
  }
}

package dev.docket.internal.projection.migration;

import dev.docket.blueprint.UniqueKey;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Restatement;
import dev.docket.internal.action.decision.pipeline.InvariantChecker;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.DataLossRisk;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.StoredInstances;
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
  private static final RowStore DISCARDED_ROWS =
      new RowStore() {
        @Override
        public Optional<Row> find(Entity entity, String id) {
          return Optional.empty();
        }

        @Override
        public void put(Row row) {}
      };

  private final SchemaEvolution evolution;
  private final RestatementCheck restatements;
  private final ValueMigration migration;
  private final ReadModelVersion oldVersion;
  private final ReadModelVersion newVersion;
  private final EffectiveBlueprint blueprint;

  /**
   * If values are compared or migrated, the old and new tables must be at the same log position.
   */
  DataCheck(
      SchemaEvolution evolution,
      RestatementCheck restatements,
      ValueMigration migration,
      ReadModelVersion oldVersion,
      ReadModelVersion newVersion) {
    this.evolution = evolution;
    this.restatements = restatements;
    this.migration = migration;
    this.oldVersion = oldVersion;
    this.newVersion = newVersion;
    this.blueprint = evolution.next().blueprint();
  }

  /**
   * Gives the new tables their migrated values, and returns the restatements that are permitted.
   */
  List<Restatement> checkAll(DSLContext sql) {
    StoredInstances old = oldTables(sql, oldVersion);
    migration.write(sql, newVersion, parts -> migration.forEachPart(old, parts));
    var conflicts = new ConflictCollector();
    for (Entity entity : evolution.current().blueprint().entities().values()) {
      if (evolution.risks().stream().anyMatch(risk -> risk.entity().name().equals(entity.name()))) {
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
    var permitted = new ConflictCollector();
    for (int entity : restatements.entities()) {
      old.forEach(
          evolution.current().codec(entity).orElseThrow().entity(),
          (tenant, before) ->
              live(tables, evolution.next(), new InstanceStream(tenant, entity, before.id()))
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
  List<ValueMigration.Part> checkRange(
      DSLContext sql,
      LogReader log,
      long after,
      long upTo,
      Runnable fold,
      ReadModelVersion oldAtEnd) {
    Set<InstanceStream> touched = new LinkedHashSet<>();
    log.forEach(
        after,
        upTo,
        LogFormat.CODEC.namesOf(InstanceEvent.TYPES),
        entry -> touched.add(InstanceStream.of(StreamId.parse(entry.stream()))));
    StoredInstances tables = newTables(sql);
    Set<InstanceStream> leaving = withOwners(oldTables(sql, oldVersion), tables, touched);
    fold.run();
    StoredInstances old = oldTables(sql, oldAtEnd);
    Set<InstanceStream> affected = withOwners(old, tables, leaving);
    List<ValueMigration.Part> migrated = migrate(sql, old, tables, affected);

    var conflicts = new ConflictCollector();
    var permitted = new ConflictCollector();
    Set<String> duplicated = new HashSet<>();
    for (InstanceStream instance : affected) {
      Optional<Row> before = live(old, evolution.current(), instance);
      before.ifPresent(row -> checkOld(row, conflicts));
      live(tables, evolution.next(), instance)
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
              Row before = live(old, evolution.current(), instance).orElse(null);
              Row after = live(tables, evolution.next(), instance).orElse(null);
              if (before != null && after != null) {
                batch.add(instance.tenant(), instance.entityId(), before, after.values());
              }
            });
    batch.flush();
    migration.write(sql, newVersion, parts::forEach);
    return parts;
  }

  private void checkOld(Row row, ConflictCollector conflicts) {
    for (DataLossRisk risk : evolution.risks()) {
      if (risk.entity().name().equals(row.entity().name()) && risk.affects().test(row)) {
        conflicts.add(risk.token(), risk.message(), DataConflict.INSTANCE, row.id());
      }
    }
  }

  private void checkNew(State state, Row row, ConflictCollector conflicts) {
    new ComputedFields(
            blueprint,
            (field, cause) ->
                conflicts.add(
                    field.token(),
                    "The field cannot be computed: " + cause + ".",
                    DataConflict.INSTANCE,
                    row.id()))
        .write(DISCARDED_ROWS, null, row);
    InvariantChecker.violated(blueprint, state, row)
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
      ConflictCollector conflicts) {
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
              owners(old, evolution.current(), member), owners(tables, evolution.next(), member))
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

  private StoredInstances oldTables(DSLContext sql, ReadModelVersion version) {
    return new StoredInstances(sql, version, evolution.current());
  }

  private StoredInstances newTables(DSLContext sql) {
    return new StoredInstances(sql, newVersion, evolution.next());
  }
}

package dev.docket.internal.projection.migration;

import dev.docket.blueprint.UniqueKey;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Restatement;
import dev.docket.internal.action.decision.pipeline.InvariantChecker;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.DataLossRisk;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.instance.StoredInstances;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Checks the data against a new program: the old tables for values that would be lost, the new ones
 * for unique keys, computed fields and invariants, and both for values that would change.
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

        @Override
        public Optional<Row> first(MemberOrder order, String parent) {
          return Optional.empty();
        }
      };

  private final SchemaEvolution evolution;
  private final RestatementCheck restatements;
  private final RestoredValueCheck restored;
  private final EffectiveBlueprint blueprint;

  DataCheck(SchemaEvolution evolution) {
    this.evolution = evolution;
    restatements =
        new RestatementCheck(
            FieldLineage.between(evolution.current(), evolution.next()),
            evolution.rollback().isPresent());
    restored = new RestoredValueCheck(evolution);
    blueprint = evolution.next().blueprint();
  }

  /** Whether the old and new tables must be at the same log position. */
  boolean comparesRows() {
    return !restatements.entities().isEmpty();
  }

  /** Checks the log up to the new tables' position. Returns the permitted restatements. */
  List<Restatement> checkAll(
      LiveInstances old, LiveInstances next, LogReader log, long upTo, ProgressListener progress) {
    var conflicts = new ConflictCollector();
    var permitted = new ConflictCollector();
    List<Entity> atRisk =
        evolution.current().blueprint().entities().values().stream()
            .filter(
                entity ->
                    evolution.risks().stream()
                        .anyMatch(risk -> risk.entity().name().equals(entity.name())))
            .toList();
    long total =
        Stream.concat(
                    atRisk.stream(),
                    restatements.entities().stream()
                        .map(id -> old.program().codec(id).orElseThrow().entity()))
                .mapToLong(old.tables()::count)
                .sum()
            + blueprint.entities().values().stream()
                .filter(this::needsChecking)
                .mapToLong(next.tables()::count)
                .sum();
    var done = new AtomicLong();
    progress.reached(0, total);
    restored.checkWrites(log, 0, upTo, next, conflicts);
    for (Entity entity : atRisk) {
      old.tables()
          .forEach(
              entity,
              (tenant, row) -> {
                checkOld(row, conflicts);
                progress.reached(done.incrementAndGet(), total);
              });
    }
    for (Entity entity : blueprint.entities().values()) {
      if (needsChecking(entity)) {
        next.tables()
            .forEach(
                entity,
                (tenant, row) -> {
                  checkNew(next.state(tenant), row, conflicts);
                  progress.reached(done.incrementAndGet(), total);
                });
      }
      entity
          .uniqueKeys()
          .forEach(key -> noteDuplicates(old.tables(), next.tables(), entity, key, conflicts));
    }
    for (int entity : restatements.entities()) {
      old.forEachPair(
          entity,
          next,
          (tenant, before, after) -> {
            restatements.compare(entity, before, after, conflicts, permitted);
            progress.reached(done.incrementAndGet(), total);
          });
    }
    conflicts.refuseIfAny();
    return permitted.all().stream()
        .map(field -> new Restatement(field.token(), field.count(), field.ids()))
        .toList();
  }

  /**
   * Checks the instances that a range of the log affected, once the tables have reached its end.
   */
  void checkRange(
      Set<InstanceStream> instances,
      LiveInstances old,
      LiveInstances next,
      LogReader log,
      long after,
      long upTo) {
    var conflicts = new ConflictCollector();
    restored.checkWrites(log, after, upTo, next, conflicts);
    var permitted = new ConflictCollector();
    Set<String> duplicated = new HashSet<>();
    StoredInstances tables = next.tables();
    for (InstanceStream instance : instances) {
      Optional<Row> before = old.find(instance);
      before.ifPresent(was -> checkOld(was, conflicts));
      Row row = next.find(instance).orElse(null);
      if (row == null) {
        restored.checkReferrers(instance, tables.state(instance.tenant()), conflicts);
        continue;
      }
      before.ifPresent(
          was -> restatements.compare(instance.entityId(), was, row, conflicts, permitted));
      checkNew(next.state(instance.tenant()), row, conflicts);
      for (UniqueKey key : row.entity().uniqueKeys()) {
        if (tables.isDuplicate(instance.tenant(), row, key) && duplicated.add(key.token())) {
          noteDuplicates(old.tables(), tables, row.entity(), key, conflicts);
        }
      }
    }
    conflicts.refuseIfAny();
  }

  private boolean needsChecking(Entity entity) {
    return restored.appliesTo(entity)
        || !entity.invariants().isEmpty()
        || !entity.rollups().isEmpty()
        || entity.slots().stream().anyMatch(field -> !field.isStored());
  }

  private void checkOld(Row row, ConflictCollector conflicts) {
    for (DataLossRisk risk : evolution.risks()) {
      if (risk.entity().name().equals(row.entity().name()) && risk.affects().test(row)) {
        conflicts.add(risk.token(), risk.message(), row);
      }
    }
  }

  private void checkNew(State state, Row row, ConflictCollector conflicts) {
    restored.check(state, row, conflicts);
    new ComputedFields(
            blueprint,
            (field, cause) ->
                conflicts.add(field.token(), "The field cannot be computed: " + cause + ".", row))
        .write(DISCARDED_ROWS, null, row);
    InvariantChecker.violated(blueprint, state, row)
        .forEach(
            invariant -> conflicts.add(invariant.token(), "Instances break the invariant.", row));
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
}

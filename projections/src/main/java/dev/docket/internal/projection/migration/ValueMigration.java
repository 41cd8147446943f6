package dev.docket.internal.projection.migration;

import dev.docket.deployment.DataConflict;
import dev.docket.internal.action.instance.InstanceMigrator;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.FieldMigration;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.ProgressListener;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One pass of a migration over some instances. It writes the values that the new tables lack, as
 * projecting them from the log would, and hands them on in parts small enough not to delay the
 * writer. The old and new tables must be at the same log position.
 */
final class ValueMigration {
  private static final int PART_INSTANCES = 500;
  private static final long PART_BYTES = 1 << 20;

  private final SchemaEvolution evolution;
  private final String id;
  private final InstanceMigrator migrator;
  private final LiveInstances old;
  private final LiveInstances next;
  private final Consumer<PartSpool.Part> parts;
  private final ConflictCollector failures = new ConflictCollector(DataConflict.MAX_MIGRATION_IDS);
  private PartSpool.@Nullable Part part;
  private long partBytes;

  /**
   * @param next the new tables, under the program that names the migration
   */
  ValueMigration(
      SchemaEvolution evolution,
      String id,
      LiveInstances old,
      LiveInstances next,
      Consumer<PartSpool.Part> parts) {
    this.evolution = evolution;
    this.id = id;
    this.old = old;
    this.next = next;
    this.parts = parts;
    migrator = new InstanceMigrator(evolution);
  }

  /**
   * Gives the new tables what earlier attempts left in the log, so that only the values which are
   * missing or out of date are appended. Returns the highest number among those parts.
   */
  long resume(LogReader log, long upTo, Runnable commit) {
    var last = new AtomicLong();
    log.forEach(
        0,
        upTo,
        LogFormat.CODEC.namesOf(Set.of(MigratedValues.class)),
        entry -> {
          List<String> name = StreamId.parse(entry.stream()).parts();
          if (name.get(0).equals(id)) {
            next.apply(LogFormat.CODEC.decode(entry));
            commit.run();
            last.accumulateAndGet(Long.parseLong(name.get(1)), Math::max);
          }
        });
    return last.get();
  }

  /** Migrates every instance, or refuses with those that cannot be migrated. */
  void migrateAll(MigrationPreview preview, ProgressListener progress) {
    List<Entity> carried = entities(old, migration -> !InstanceMigrator.freezesNewField(migration));
    List<Entity> frozen = entities(next, InstanceMigrator::freezesNewField);
    long total =
        carried.stream().mapToLong(old.tables()::count).sum()
            + frozen.stream().mapToLong(next.tables()::count).sum();
    var done = new AtomicLong();
    for (Entity entity : carried) {
      int entityId = old.program().codec(entity).id();
      old.forEachPair(
          entityId,
          next,
          (tenant, row, held) -> {
            preview.add(tenant, entityId, row, migrate(tenant, row, held));
            progress.reached(done.incrementAndGet(), total);
          });
    }
    finish();
    for (Entity entity : frozen) {
      next.tables()
          .forEach(
              entity,
              (tenant, row) -> {
                preview.add(
                    tenant,
                    next.program().codec(entity).id(),
                    null,
                    add(tenant, row, migrator.freezeNewFields(row)));
                progress.reached(done.incrementAndGet(), total);
              });
    }
    finish();
  }

  /** Migrates some instances again, and returns them with the owners that they then have. */
  Set<InstanceStream> migrate(Set<InstanceStream> instances) {
    for (InstanceStream instance : ordered(instances)) {
      old.find(instance)
          .ifPresent(row -> migrate(instance.tenant(), row, next.find(instance).orElseThrow()));
    }
    finish();
    Set<InstanceStream> all = LiveInstances.withOwners(instances, old, next);
    for (InstanceStream instance : ordered(all)) {
      if (evolution.migrations().getOrDefault(instance.entityId(), List.of()).stream()
          .anyMatch(InstanceMigrator::freezesNewField)) {
        next.find(instance)
            .ifPresent(row -> add(instance.tenant(), row, migrator.freezeNewFields(row)));
      }
    }
    finish();
    return all;
  }

  /** Those of migrated entities, in the order that makes the fewest parts. */
  private List<InstanceStream> ordered(Set<InstanceStream> instances) {
    return instances.stream()
        .filter(instance -> evolution.migrations().containsKey(instance.entityId()))
        .sorted(
            Comparator.comparing(InstanceStream::tenant).thenComparing(InstanceStream::entityId))
        .toList();
  }

  private List<Entity> entities(LiveInstances of, Predicate<FieldMigration> having) {
    return evolution.migrations().entrySet().stream()
        .filter(entity -> entity.getValue().stream().anyMatch(having))
        .map(entity -> of.program().codec(entity.getKey()).orElseThrow().entity())
        .toList();
  }

  private Row migrate(String tenant, Row before, Row held) {
    return add(
        tenant,
        held,
        migrator.migrate(
            old.state(tenant),
            before,
            held,
            (field, cause) -> failures.add(field.token(), cause, before)));
  }

  /** Takes the values in which a row differs from what the new tables hold, and returns the row. */
  private Row add(String tenant, Row held, Row row) {
    EntityCodec codec = next.program().codec(row.entity());
    ObjectNode changed =
        codec.write(row, field -> !Objects.equals(row.get(field), held.get(field)));
    if (changed.isEmpty()) {
      return row;
    }
    if (part != null
        && (!part.tenant().equals(tenant)
            || part.values().entity() != codec.id()
            || part.values().values().size() >= PART_INSTANCES
            || partBytes >= PART_BYTES)) {
      endPart();
    }
    if (part == null) {
      part = new PartSpool.Part(tenant, new MigratedValues(id, codec.id(), new LinkedHashMap<>()));
    }
    part.values().values().put(row.id(), changed);
    partBytes += JsonWeight.heapBytes(changed);
    return row;
  }

  private void endPart() {
    if (part != null) {
      StreamId stream = RecordMigratedValues.of(part.tenant(), 0, part.values()).stream();
      next.apply(
          new LoggedEvent(0, stream, 0, Instant.EPOCH, new EventMetadata(0, null), part.values()));
      parts.accept(part);
    }
    part = null;
    partBytes = 0;
  }

  private void finish() {
    endPart();
    failures.refuseIfAny();
  }
}

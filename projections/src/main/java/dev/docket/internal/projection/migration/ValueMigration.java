package dev.docket.internal.projection.migration;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.log.EventMetadata;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives each computed field that becomes stored the value that it last had. Values go to the new
 * tables first, where they are checked, and then to the log, in parts small enough not to delay the
 * writer. The rebuild's own program does not name the migration, so it ignores those events.
 */
final class ValueMigration {
  private static final int PART_INSTANCES = 500;
  private static final long PART_BYTES = 1 << 20;

  private final String id = UUID.randomUUID().toString();
  private final Program current;
  private final Program next;

  /** By entity id. */
  private final Map<Integer, List<FieldLineage.Link>> migrated = new TreeMap<>();

  private long parts;

  ValueMigration(SchemaEvolution evolution, FieldLineage lineage) {
    current = evolution.current();
    next = evolution.nextWithMigration(id);
    for (int entity : lineage.byEntity().keySet()) {
      EntityCodec codec = next.codec(entity).orElseThrow();
      lineage.links(entity).stream()
          .filter(link -> evolution.migrates(codec.fieldId(link.is())))
          .forEach(link -> migrated.computeIfAbsent(entity, key -> new ArrayList<>()).add(link));
    }
  }

  /** The program to put in force. */
  Program program() {
    return next;
  }

  boolean isEmpty() {
    return migrated.isEmpty();
  }

  /** The values of every instance, where they differ from the new fields' backfills. */
  void forEachPart(StoredInstances old, Consumer<RecordMigratedValues> action) {
    var batch = new Batch(action);
    for (int entity : migrated.keySet()) {
      @Nullable Object[] backfills = next.codec(entity).orElseThrow().backfills();
      old.forEach(
          current.codec(entity).orElseThrow().entity(),
          (tenant, row) -> batch.add(tenant, entity, row, backfills));
    }
    batch.flush();
  }

  /** Writes the values of every instance to the new tables. */
  void migrateAll(DSLContext sql, ReadModelVersion version, StoredInstances old) {
    write(sql, version, action -> forEachPart(old, action));
  }

  /** Brings these instances' values in the new tables up to date, and returns what it wrote. */
  List<RecordMigratedValues> migrate(
      DSLContext sql,
      ReadModelVersion version,
      Set<InstanceStream> instances,
      LiveInstances before,
      LiveInstances after) {
    if (isEmpty()) {
      return List.of();
    }
    List<RecordMigratedValues> written = new ArrayList<>();
    var batch = new Batch(written::add);
    var order =
        Comparator.comparing(InstanceStream::tenant).thenComparing(InstanceStream::entityId);
    for (InstanceStream instance : instances.stream().sorted(order).toList()) {
      Row old = before.find(instance).orElse(null);
      Row held = after.find(instance).orElse(null);
      if (old != null && held != null) {
        batch.add(instance.tenant(), instance.entityId(), old, held.values());
      }
    }
    batch.flush();
    write(sql, version, written::forEach);
    return written;
  }

  /** Writes parts to the new tables, as projecting them from the log would. */
  private void write(
      DSLContext sql, ReadModelVersion version, Consumer<Consumer<RecordMigratedValues>> source) {
    if (!isEmpty()) {
      Projector projector = InstanceReadModel.MODEL.projector(sql, version, next);
      var metadata = new EventMetadata(0, null);
      source.accept(
          part ->
              projector.apply(
                  new LoggedEvent(0, part.stream(), 0, Instant.EPOCH, metadata, part.values())));
      projector.flush();
    }
  }

  /** Gathers instances' values into parts. */
  private final class Batch {
    private final Consumer<RecordMigratedValues> action;
    private Map<String, ObjectNode> values = new LinkedHashMap<>();
    private String tenant = "";
    private int entity;
    private long bytes;

    private Batch(Consumer<RecordMigratedValues> action) {
      this.action = action;
    }

    /** Takes those of an old row's values that differ from what the new tables hold for it. */
    void add(String ofTenant, int ofEntity, Row old, @Nullable Object[] held) {
      ObjectNode changed = Json.object();
      for (FieldLineage.Link link : migrated.getOrDefault(ofEntity, List.of())) {
        JsonNode value = FieldValues.write(old.get(link.was()));
        if (!value.equals(FieldValues.write(held[link.is().slot()]))) {
          int field = next.codec(ofEntity).orElseThrow().fieldId(link.is());
          changed.set(Integer.toString(field), value);
        }
      }
      if (changed.isEmpty()) {
        return;
      }
      boolean full = values.size() >= PART_INSTANCES || bytes >= PART_BYTES;
      if (full || !tenant.equals(ofTenant) || entity != ofEntity) {
        flush();
      }
      tenant = ofTenant;
      entity = ofEntity;
      values.put(old.id(), changed);
      bytes += JsonWeight.heapBytes(changed);
    }

    void flush() {
      if (!values.isEmpty()) {
        action.accept(
            RecordMigratedValues.of(tenant, ++parts, new MigratedValues(id, entity, values)));
        values = new LinkedHashMap<>();
        bytes = 0;
      }
    }
  }
}

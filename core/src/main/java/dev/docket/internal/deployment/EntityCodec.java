package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes and reads one entity's values as events hold them: wire values under field ids. */
public final class EntityCodec {
  private final Entity entity;
  private final int id;
  private final IdLayout.FieldId[] fieldIds;
  private final String[] keys;
  private final @Nullable Object[] backfills;
  private final Map<Integer, Field> byId = new HashMap<>();
  private final Set<String> migrations = new HashSet<>();

  public EntityCodec(Entity entity, IdLayout.EntityIds ids) {
    this.entity = entity;
    this.id = ids.id();
    fieldIds = new IdLayout.FieldId[entity.fields().size()];
    keys = new String[fieldIds.length];
    backfills = new Object[fieldIds.length];
    for (Field field : entity.slots()) {
      IdLayout.FieldId assigned = requireNonNull(ids.fields().get(field.name()), field.token());
      fieldIds[field.slot()] = assigned;
      byId.put(assigned.id(), field);
      assigned.formerIds().forEach(former -> byId.put(former, field));
      for (IdLayout.FieldId each = assigned; each != null; each = each.inherits()) {
        if (each.migration() != null) {
          migrations.add(each.migration());
        }
      }
      keys[field.slot()] = Integer.toString(assigned.id());
      backfills[field.slot()] =
          assigned.backfill() == null ? null : decode(field.type(), assigned.backfill());
    }
  }

  public Entity entity() {
    return entity;
  }

  public int id() {
    return id;
  }

  public int fieldId(Field field) {
    return ids(field).id();
  }

  public IdLayout.FieldId ids(Field field) {
    return fieldIds[field.slot()];
  }

  /** The field that has this id, or had it before it was migrated or became computed. */
  public Optional<Field> field(int fieldId) {
    return Optional.ofNullable(byId.get(fieldId));
  }

  /** Whether any of the fields has values from this migration. */
  public boolean isFilledBy(String migration) {
    return migrations.contains(migration);
  }

  /**
   * The values of the chosen fields. An absent one is written as null, which tells it from a field
   * that was added later.
   */
  public ObjectNode write(Row row, Predicate<Field> chosen) {
    ObjectNode values = Json.object();
    for (Field field : entity.slots()) {
      if (chosen.test(field)) {
        values.set(keys[field.slot()], FieldValues.write(row.get(field)));
      }
    }
    return values;
  }

  /** The values of a new instance before its event is read. */
  public @Nullable Object[] backfills() {
    return backfills.clone();
  }

  /**
   * Sets the slots that {@code written} has values for, and returns the same array. Values of
   * dropped fields are ignored.
   */
  public @Nullable Object[] read(ObjectNode written, @Nullable Object[] into) {
    for (Field field : entity.slots()) {
      JsonNode value = written.get(keys[field.slot()]);
      for (IdLayout.FieldId retired = ids(field).inherits();
          value == null && retired != null;
          retired = retired.inherits()) {
        value = written.get(Integer.toString(retired.id()));
      }
      if (value != null) {
        into[field.slot()] = decode(field.type(), value);
      }
    }
    return into;
  }

  /** The value may have been written under a wider or narrower type, so no constraint applies. */
  private static @Nullable Object decode(FieldType type, JsonNode value) {
    if (value.isNull()) {
      return null;
    }
    if (type instanceof FieldType.File) {
      return FileValue.read(value);
    }
    if (type instanceof FieldType.ListOf list) {
      return value.valueStream().map(item -> decode(list.item(), item)).toList();
    }
    if (type instanceof FieldType.Decimal decimal) {
      return new BigDecimal(value.asString()).setScale(decimal.scale(), RoundingMode.HALF_EVEN);
    }
    return type instanceof FieldType.Whole
        ? Long.valueOf(value.longValue())
        : type.parseUnconstrained(value);
  }
}

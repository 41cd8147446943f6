package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects the risks to stored data that a comparison of two programs comes across. */
final class DataLossRisks {
  private final PersonalMarks personal;
  private final Set<String> retired;
  private final List<DataLossRisk> risks = new ArrayList<>();

  /**
   * @param personal of the program in force
   * @param retired the entities and fields that the new program drops on purpose
   */
  DataLossRisks(PersonalMarks personal, Set<String> retired) {
    this.personal = personal;
    this.retired = retired;
  }

  List<DataLossRisk> all() {
    return risks;
  }

  void incompatibleType(Entity old, Field was, Field field) {
    String message =
        "The field holds values that its new type cannot keep. Convert them with migrate.";
    add(old, field.token(), message, row -> row.get(was) != null);
  }

  void requiredWithoutBackfill(Entity old, Field field) {
    String message =
        "The new field is required and has no default that existing instances can take. Give them values with migrate.";
    add(old, field.token(), message, row -> true);
  }

  /** A field that keeps its values, and may now accept fewer. */
  void keptField(Entity old, Field was, Field field) {
    if (field.required() && !(was.required() && was.isStored())) {
      String message = "The field becomes required, and some instances have no value.";
      add(
          old,
          field.token(),
          message,
          row -> row.get(was) == null && !personal.looksErased(row, was));
    }
    if (!(field.type() instanceof FieldType.Ref) && !field.type().equals(was.type())) {
      String message = "Stored values break the field's new constraints.";
      add(old, field.token(), message, row -> !fits(field.type(), row.get(was)));
    }
  }

  /** A rollback takes away the values that a deployment gave, but none that a request wrote. */
  void droppedField(EntityCodec old, Field was, Entity successor, boolean rollback) {
    Field holder = was.freeze() == null ? was : old.entity().field(was.freeze().kept());
    boolean migrated = holder.hidden() || !old.ids(was).expressions().isEmpty();
    if (holder.isStored()
        && !(rollback && migrated)
        && !retired.contains(successor.name() + "." + was.name())) {
      String message =
          rollback
              ? "The earlier program lacks the field, which holds values. Deploy it as retired: true first."
              : "The field is gone but holds values. Keep it, name it in renamedFrom, or mark it retired: true.";
      Object given = rollback ? old.backfills()[holder.slot()] : null;
      add(
          old.entity(),
          was.token(),
          message,
          row -> row.get(holder) != null && !Objects.equals(row.get(holder), given));
    }
  }

  void droppedEntity(Entity old, String retiredName, boolean rollback) {
    if (!retired.contains(retiredName)) {
      String message =
          rollback
              ? "The earlier program lacks the entity, which has instances. Deploy it as retired: true first."
              : "The entity is gone but has instances. Keep it, name it in renamedFrom, or mark it retired: true.";
      add(old, old.name(), message, row -> true);
    }
  }

  private void add(Entity old, String token, String message, Predicate<Row> affects) {
    risks.add(new DataLossRisk(old, token, message, affects));
  }

  private static boolean fits(FieldType type, @Nullable Object value) {
    try {
      if (value instanceof FileValue && type instanceof FieldType.File) {
        type.check(value);
      } else if (value != null) {
        FieldValues.read(type, FieldValues.write(value));
      }
      return true;
    } catch (InvalidValue invalid) {
      return false;
    }
  }
}

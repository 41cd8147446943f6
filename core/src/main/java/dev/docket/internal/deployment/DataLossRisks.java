package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects the risks to stored data that a comparison of two programs comes across. */
final class DataLossRisks {
  private final Set<String> retired;
  private final List<DataLossRisk> risks = new ArrayList<>();

  /**
   * @param retired the entities and fields that the new program drops on purpose
   */
  DataLossRisks(Set<String> retired) {
    this.retired = retired;
  }

  List<DataLossRisk> all() {
    return risks;
  }

  void incompatibleType(Entity old, Field was, Field field) {
    String message =
        "The field holds values that its new type cannot keep. Add a field under another name, and retire this one.";
    add(old, field.token(), message, row -> row.get(was) != null);
  }

  void requiredWithoutBackfill(Entity old, Field field) {
    String message =
        "The new field is required and has no default that existing instances can take.";
    add(old, field.token(), message, row -> true);
  }

  /** A field that keeps its values, and may now accept fewer. */
  void keptField(Entity old, Field was, Field field, Predicate<Row> erased) {
    if (field.required() && !(was.required() && was.isStored())) {
      String message = "The field becomes required, and some instances have no value.";
      add(old, field.token(), message, row -> row.get(was) == null && !erased.test(row));
    }
    if (!(field.type() instanceof FieldType.Ref) && !field.type().equals(was.type())) {
      String message = "Stored values break the field's new constraints.";
      add(old, field.token(), message, row -> !fits(field.type(), row.get(was)));
    }
  }

  void droppedField(Entity old, Field was, Entity successor) {
    if (was.isStored() && !retired.contains(successor.name() + "." + was.name())) {
      String message =
          "The field is gone but holds values. Keep it, name it in renamedFrom, or mark it retired: true.";
      add(old, was.token(), message, row -> row.get(was) != null);
    }
  }

  void droppedEntity(Entity old) {
    if (!retired.contains(old.name())) {
      String message =
          "The entity is gone but has instances. Keep it, name it in renamedFrom, or mark it retired: true.";
      add(old, old.name(), message, row -> true);
    }
  }

  private void add(Entity old, String token, String message, Predicate<Row> affects) {
    risks.add(new DataLossRisk(old, token, message, affects));
  }

  private static boolean fits(FieldType type, @Nullable Object value) {
    try {
      if (value != null) {
        FieldValues.read(type, FieldValues.write(value));
      }
      return true;
    } catch (FieldValues.InvalidValue invalid) {
      return false;
    }
  }
}

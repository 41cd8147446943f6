package dev.docket.internal.action.decision.workspace;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.InstanceStruct;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.TypeRules;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValueConverter;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.request.NameRules;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds an instance by its id or a unique key, among the request's writes so far and the state. */
public record KeyLookup(Workspace workspace, Entity entity) implements InstanceFinder {

  @Override
  public @Nullable Struct find(Map<?, ?> key) {
    String id = key.containsKey("id") ? liveId(key.get("id")) : holder(key);
    return id == null
        ? null
        : InstanceView.at(workspace, workspace.timeline(entity, id), InstanceTimeline.NOW);
  }

  private @Nullable String liveId(@Nullable Object given) {
    String id = id(entity, "id", given);
    return id != null && workspace.exists(workspace.timeline(entity, id)) ? id : null;
  }

  private @Nullable String holder(Map<?, ?> given) {
    UniqueKey key =
        entity.uniqueKeys().stream()
            .filter(each -> given.keySet().equals(Set.copyOf(each.fields())))
            .max(Comparator.comparing(UniqueKey::caseInsensitive))
            .orElseThrow();
    @Nullable Object[] values = new Object[entity.slots().size()];
    for (String name : key.fields()) {
      Field field = entity.field(name);
      values[field.slot()] = stored(field, given.get(name));
    }
    String digest = UniqueKeyDigest.digest(new Row(entity, "", 0, 0, false, values), key);
    return digest == null ? null : workspace.holder(entity, key, digest).orElse(null);
  }

  /** The value as the field would hold it, or null if no instance can. A number is not rounded. */
  private @Nullable Object stored(Field field, @Nullable Object value) {
    FieldType type = field.type();
    if (type instanceof FieldType.Ref ref) {
      return id(workspace.program().entity(ref.to()), field.name(), value);
    }
    if (value instanceof Number
        && (type instanceof FieldType.Whole || type instanceof FieldType.Decimal)) {
      return exactly(type, FieldValueConverter.decimal(value));
    }
    if (value instanceof Instant instant && type == FieldType.Plain.TIMESTAMP) {
      return instant.truncatedTo(ChronoUnit.MICROS);
    }
    if (type.valueType() == ValueType.Scalar.STRING) {
      String text = text(field.name(), value);
      return text != null && FieldConstraints.isStorable(text) ? text : null;
    }
    if (value == null
        || (value instanceof LocalDate && type == FieldType.Plain.DATE)
        || (value instanceof Boolean && type == FieldType.Plain.BOOLEAN)) {
      return value;
    }
    throw mistyped(field.name());
  }

  private static @Nullable Object exactly(FieldType type, BigDecimal number) {
    try {
      return type instanceof FieldType.Decimal decimal
          ? (Object) number.setScale(decimal.scale(), RoundingMode.UNNECESSARY)
          : (Object) number.longValueExact();
    } catch (ArithmeticException unfit) {
      return null;
    }
  }

  private @Nullable String id(Entity target, String name, @Nullable Object value) {
    if (value instanceof InstanceStruct instance) {
      return instance.key().entity().equals(target.name()) ? instance.key().id() : null;
    }
    String id = text(name, value);
    return id != null && NameRules.isValid(id, FieldValues.MAX_ID_LENGTH)
        ? workspace.resolveId(target, id)
        : null;
  }

  private @Nullable String text(String name, @Nullable Object value) {
    Object text = TypeRules.widen(ValueType.Scalar.STRING, value);
    if (text != null && !(text instanceof String)) {
      throw mistyped(name);
    }
    return (String) text;
  }

  private ExpressionFailure mistyped(String name) {
    return new ExpressionFailure(
        "the value for '%s' of %s is not of that field's type".formatted(name, entity.name()));
  }
}

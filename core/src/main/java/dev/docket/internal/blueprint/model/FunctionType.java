package dev.docket.internal.blueprint.model;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.DeclaredType;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.RegexPatterns;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.ValueLimits;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Scalars;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of a function's parameter or result. A value is fitted to it as to a field, except that
 * an instance stays one, and a row becomes a map of its declared members.
 *
 * @param type null if the declaration is invalid
 */
public record FunctionType(@Nullable FieldType type, ValueType valueType, boolean required)
    implements DeclaredType {
  /** The scale of a decimal that is declared without one, and so keeps all its places. */
  public static final int ANY_SCALE = -1;

  /**
   * Whether every value of a field of that type passes through this one with its value unchanged.
   */
  public boolean keeps(FieldType field) {
    if (type instanceof FieldType.Text text && text.minLength() == 0 && text.pattern() == null) {
      return field instanceof FieldType.Text other
          ? other.maxLength() <= text.maxLength()
          : field instanceof FieldType.Choice && text.maxLength() >= FieldValues.MAX_ID_LENGTH;
    }
    if (type instanceof FieldType.Decimal decimal
        && decimal.min() == null
        && decimal.max() == null) {
      return field instanceof FieldType.Whole
          || (field instanceof FieldType.Decimal other
              && (decimal.scale() == ANY_SCALE || decimal.scale() >= other.scale()));
    }
    if (type instanceof FieldType.Whole whole && whole.min() == null && whole.max() == null) {
      return field instanceof FieldType.Whole;
    }
    return type instanceof FieldType.Ref || field.equals(type);
  }

  @Override
  public @Nullable Object convert(@Nullable Object value, StepBudget budget) {
    try {
      return type == null ? value : convert(type, required, value, budget);
    } catch (InvalidValue misfit) {
      throw new ExpressionFailure(requireNonNull(misfit.getMessage()));
    }
  }

  private static @Nullable Object convert(
      FieldType type, boolean required, @Nullable Object value, StepBudget budget) {
    if (value == null) {
      if (required) {
        throw new InvalidValue("must not be null");
      }
      return null;
    }
    if (type instanceof FieldType.ListOf list) {
      if (!(value instanceof List<?> items) || items.size() > list.maxItems()) {
        throw new InvalidValue("must be a list of at most " + list.maxItems() + " items");
      }
      budget.spend(1);
      return items.stream().map(item -> convert(list.item(), true, item, budget)).toList();
    }
    if (type instanceof FieldType.RowOf row) {
      return row(row, value, budget);
    }
    Object given = requireNonNull(ValueLimits.charge(ValueLimits.normalizeNumber(value), budget));
    if (type instanceof FieldType.Ref ref) {
      if (given instanceof Struct instance && instance.isInstanceOf(ref.to())) {
        return instance;
      }
      throw new InvalidValue("must be an instance of " + ref.to());
    }
    return scalar(type, given, budget);
  }

  private static Object scalar(FieldType type, Object value, StepBudget budget) {
    if (type instanceof FieldType.Decimal decimal) {
      // JSON carries a decimal as text.
      BigDecimal number =
          value instanceof Number
              ? FieldValueConverter.decimal(value)
              : Scalars.parseDecimal(FieldValues.write(value));
      if (decimal.scale() != ANY_SCALE) {
        return requireNonNull(FieldValueConverter.convert(type, number));
      }
      Scalars.checkRange(number, decimal.min(), decimal.max());
      return number;
    }
    if (type instanceof FieldType.Text text
        && text.pattern() != null
        && value instanceof String given) {
      RegexPatterns.chargeForMatch(text.pattern(), given, budget);
    }
    if ((type == FieldType.Plain.DATE && value instanceof LocalDate)
        || (type instanceof FieldType.Whole && value instanceof Long)) {
      type.check(value);
      return value;
    }
    return requireNonNull(FieldValueConverter.convert(type, value));
  }

  private static Map<String, Object> row(FieldType.RowOf row, Object value, StepBudget budget) {
    Struct given =
        value instanceof Map<?, ?> map ? map::get : value instanceof Struct struct ? struct : null;
    if (given == null || given.instanceId().isPresent()) {
      throw new InvalidValue("must hold rows of " + String.join(", ", row.fields().keySet()));
    }
    Map<String, Object> members = new LinkedHashMap<>();
    for (Input member : row.fields().values()) {
      budget.spend(1);
      Object held = given.field(member.name());
      try {
        held =
            convert(
                member.type(),
                member.required(),
                held == null ? member.defaultValue() : held,
                budget);
      } catch (InvalidValue misfit) {
        throw new InvalidValue("has a row whose '" + member.name() + "' " + misfit.getMessage());
      }
      if (held != null) {
        members.put(member.name(), held);
      }
    }
    return Collections.unmodifiableMap(members);
  }
}

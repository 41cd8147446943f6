package dev.docket.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.blueprint.Computation;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldName;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Values;
import dev.docket.expression.Expression;
import dev.docket.expression.ExpressionFailure;
import dev.docket.expression.Fuel;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.Scope;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Maintains computed fields. A write derives the instance's own fields, then adds the change in its
 * contribution to each count and sum that includes it, so the cost does not grow with a collection.
 * Decisions and read models both write rows through this.
 */
public final class Computed {
  /** Steps for the expressions of one instance's computed fields. */
  private static final long FUEL = 100_000;

  private final EffectiveBlueprint program;
  private final LanguageVersion language;
  private final BiConsumer<Field, String> onFailure;

  /** Computes under the latest version of the language. */
  public Computed(EffectiveBlueprint program, BiConsumer<Field, String> onFailure) {
    this(program, LanguageVersion.LATEST, onFailure);
  }

  /**
   * Computes under the given version of the language.
   *
   * @param onFailure told which field has no value, and why. A decision throws from it. If it
   *     returns, a derived value is absent, a member is left out, and a total may exceed its
   *     bounds.
   */
  public Computed(
      EffectiveBlueprint program, LanguageVersion language, BiConsumer<Field, String> onFailure) {
    this.program = program;
    this.language = language;
    this.onFailure = onFailure;
  }

  /**
   * Replaces {@code before} with {@code after}, whose stored values are set, and updates every
   * computed field that depends on it. Returns the resulting row.
   */
  public Row write(Rows rows, @Nullable Row before, Row after) {
    Row complete = after.deleted() ? after : derive(after);
    rows.put(complete);
    if (after.entity().rollups().isEmpty()) {
      return complete;
    }
    // A parent gets all of its differences in one write, so that no field is derived from only some
    // of them.
    Map<InstanceKey, Map<String, BigDecimal>> differences = new LinkedHashMap<>();
    for (FieldName rollup : after.entity().rollups()) {
      contribute(differences, rollup, before, BigDecimal::negate);
      contribute(differences, rollup, complete, UnaryOperator.identity());
    }
    differences.forEach((parent, amounts) -> add(rows, parent, amounts));
    return rows.find(after.entity(), after.id()).orElse(complete);
  }

  /**
   * The row with its own computed fields filled in. A new instance's counts and sums start at zero.
   */
  public Row derive(Row row) {
    @Nullable Object[] values = row.values();
    Row current =
        row.with(row.version(), values); // Shares the array: each field sees those before it.
    for (Field field : row.entity().slots()) {
      Computation computation = field.computation();
      if (computation instanceof Computation.Derive derive) {
        values[field.slot()] = attempt(field, () -> derived(derive, current, field), field.type());
      } else if (computation instanceof Computation.Rounded rounded) {
        values[field.slot()] =
            attempt(field, () -> current.get(row.entity().field(rounded.field())), field.type());
      } else if (computation != null && values[field.slot()] == null) {
        values[field.slot()] = Assignment.convert(unbounded(field.type()), 0L);
      } else if (computation != null) {
        // A total is kept even if it is out of bounds, since the next difference is added to it.
        Object unused = attempt(field, () -> values[field.slot()], field.type());
      }
    }
    return current;
  }

  private @Nullable Object derived(Computation.Derive derive, Row row, Field field) {
    Scope scope = scope("self", row, row.entity(), field);
    Object value =
        field.required()
            ? derive.expression().evaluate(scope)
            : unlessAbsent(derive.expression(), scope);
    if (value == null && field.required()) {
      throw new Values.Invalid("is required");
    }
    return value;
  }

  /** Null if the expression needs a field that is absent. */
  private @Nullable Object unlessAbsent(Expression expression, Scope scope) {
    try {
      return expression.evaluate(scope);
    } catch (ExpressionFailure failure) {
      if (failure.isAbsentField() && language.isAtLeast(LanguageVersion.V2)) {
        return null;
      }
      throw failure;
    }
  }

  private void contribute(
      Map<InstanceKey, Map<String, BigDecimal>> differences,
      FieldName name,
      @Nullable Row member,
      UnaryOperator<BigDecimal> sign) {
    if (member == null || member.deleted()) {
      return;
    }
    Entity parent = program.entity(name.entity());
    Field field = parent.field(name.field());
    var rollup = (Computation.Rollup) requireNonNull(field.computation());
    Object parentId =
        member.get(member.entity().field(parent.collection(rollup.collection()).by()));
    Object amount =
        rollup.field() == null
            ? Long.valueOf(1)
            : member.get(member.entity().field(rollup.field()));
    if (parentId == null || amount == null) {
      return;
    }
    Expression where = rollup.where();
    if (where == null
        || Objects.equals(
            true,
            attempt(
                field,
                () -> unlessAbsent(where, scope("item", member, parent, field)),
                FieldType.Plain.BOOLEAN))) {
      differences
          .computeIfAbsent(
              new InstanceKey(parent.name(), (String) parentId), key -> new LinkedHashMap<>())
          .merge(field.name(), sign.apply(Assignment.decimal(amount)), BigDecimal::add);
    }
  }

  private void add(Rows rows, InstanceKey key, Map<String, BigDecimal> amounts) {
    amounts.values().removeIf(amount -> amount.signum() == 0);
    Row parent =
        amounts.isEmpty() ? null : rows.find(program.entity(key.entity()), key.id()).orElse(null);
    if (parent == null || parent.deleted()) {
      return;
    }
    @Nullable Object[] values = parent.values();
    amounts.forEach(
        (name, amount) -> {
          Field field = parent.entity().field(name);
          BigDecimal total =
              Assignment.decimal(requireNonNullElse(parent.get(field), 0L)).add(amount);
          values[field.slot()] = attempt(field, () -> total, unbounded(field.type()));
        });
    write(rows, parent, parent.with(parent.version(), values));
  }

  private static FieldType unbounded(FieldType number) {
    return number instanceof FieldType.Decimal decimal
        ? new FieldType.Decimal(decimal.scale(), null, null)
        : new FieldType.Whole(null, null);
  }

  private @Nullable Object attempt(Field field, Supplier<@Nullable Object> value, FieldType type) {
    try {
      return Assignment.convert(type, value.get(), language);
    } catch (ExpressionFailure | Values.Invalid | Fuel.Exhausted failure) {
      onFailure.accept(field, requireNonNull(failure.getMessage()));
      return null;
    }
  }

  private Scope scope(String name, Row row, Entity owner, Field field) {
    return new OwnScope(
        program,
        name,
        row,
        requireNonNull(owner.facets().get(field.facet())).params(),
        new Fuel(FUEL),
        language);
  }
}

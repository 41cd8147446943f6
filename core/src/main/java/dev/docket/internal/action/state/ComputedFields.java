package dev.docket.internal.action.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValueConverter;
import dev.docket.internal.blueprint.model.Freeze;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.InvalidValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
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
public final class ComputedFields {
  /** Steps for the expressions of one instance's computed fields. */
  private static final long MAX_STEPS = 100_000;

  private final EffectiveBlueprint program;
  private final LanguageVersion language;
  private final BiConsumer<Field, String> onFailure;

  /** Computes under the latest version of the language. */
  public ComputedFields(EffectiveBlueprint program, BiConsumer<Field, String> onFailure) {
    this(program, LanguageVersion.LATEST, onFailure);
  }

  /**
   * Computes under the given version of the language.
   *
   * @param onFailure told which field has no value, and why. A decision throws from it. If it
   *     returns, a derived value is absent, a member is left out, and a total may exceed its
   *     bounds.
   */
  public ComputedFields(
      EffectiveBlueprint program, LanguageVersion language, BiConsumer<Field, String> onFailure) {
    this.program = program;
    this.language = language;
    this.onFailure = onFailure;
  }

  /**
   * Replaces {@code before} with {@code after}, whose stored values are set, and updates every
   * computed field that depends on it. Returns the resulting row.
   */
  public Row write(RowStore rows, @Nullable Row before, Row after) {
    Row complete = after.deleted() ? after : derive(after);
    rows.put(complete);
    if (after.entity().rollups().isEmpty()) {
      return complete;
    }
    // A parent gets all of its differences in one write, so that no field is derived from only some
    // of them.
    Map<InstanceKey, Map<String, BigDecimal>> differences = new LinkedHashMap<>();
    Map<InstanceKey, List<Extreme>> extremes = new HashMap<>();
    for (QualifiedField rollup : after.entity().rollups()) {
      Extreme extreme = Extreme.of(program.entity(rollup.entity()).field(rollup.field()));
      if (extreme == null) {
        contribute(differences, rollup, before, BigDecimal::negate);
        contribute(differences, rollup, complete, UnaryOperator.identity());
        continue;
      }
      for (String id : extreme.affected(before, complete)) {
        var parent = new InstanceKey(rollup.entity(), id);
        differences.putIfAbsent(parent, new LinkedHashMap<>());
        extremes.computeIfAbsent(parent, key -> new ArrayList<>()).add(extreme);
      }
    }
    differences.forEach(
        (parent, amounts) ->
            updateParent(
                rows, parent, amounts, extremes.getOrDefault(parent, List.of()), before, complete));
    return rows.find(after.entity(), after.id()).orElse(complete);
  }

  /**
   * The row with its own computed fields filled in. A new instance's counts and sums start at zero.
   */
  public Row derive(Row row) {
    return derive(row, row.entity().slots());
  }

  private Row derive(Row row, List<Field> fields) {
    @Nullable Object[] values = row.values();
    Row current =
        row.with(row.version(), values); // Shares the array: each field sees those before it.
    for (Field field : fields) {
      Computation computation = field.computation();
      Freeze freeze = field.freeze();
      if (freeze != null && freeze.isFrozen(current)) {
        values[field.slot()] = current.get(row.entity().field(freeze.kept()));
      } else if (computation instanceof Computation.Derive derive) {
        values[field.slot()] = deriveOrReport(derive, current, field);
      } else if (computation instanceof Computation.Rounded rounded) {
        values[field.slot()] =
            convertOrReport(
                field, () -> current.get(row.entity().field(rounded.field())), field.type());
      } else if (computation instanceof Computation.Membership membership) {
        values[field.slot()] =
            meets(membership.where(), current, membership.params(), field) ? true : null;
      } else if (computation instanceof Computation.Rollup rollup
          && rollup.extreme() == null
          && values[field.slot()] == null) {
        values[field.slot()] = FieldValueConverter.convert(unbounded(field.type()), 0L);
      } else if (computation != null) {
        // A total is kept even if it is out of bounds, since the next difference is added to it.
        Object unused = convertOrReport(field, () -> values[field.slot()], field.type());
      }
    }
    return current;
  }

  /**
   * The row with each {@code freezeOn} field thawed or frozen as its state now requires. Only a
   * decision or a migration does this, and the log records the outcome.
   */
  public Row freeze(Row row) {
    Entity entity = row.entity();
    Row current = row;
    for (Field field : entity.slots()) {
      Freeze freeze = field.freeze();
      if (freeze != null && freeze.isFrozen(row) != freeze.isInState(row)) {
        // A field follows those that it reads, which are frozen or thawed by now.
        @Nullable Object[] values = current.values();
        boolean entering = freeze.isInState(row);
        freeze.set(
            entity,
            values,
            entering,
            entering
                ? derive(current, entity.slots().subList(0, field.slot() + 1)).get(field)
                : null);
        current = row.with(row.version(), values);
      }
    }
    return current;
  }

  /** A rollup worked out afresh, from all of one instance's members. */
  public @Nullable Object total(Entity owner, Field rollup, List<Row> members) {
    Extreme extreme = Extreme.of(rollup);
    if (extreme != null) {
      return convertOrReport(rollup, () -> extreme.among(members), unbounded(rollup.type()));
    }
    Map<InstanceKey, Map<String, BigDecimal>> amounts = new HashMap<>();
    members.forEach(
        member ->
            contribute(
                amounts,
                new QualifiedField(owner.name(), rollup.name()),
                member,
                UnaryOperator.identity()));
    BigDecimal total =
        amounts.values().stream()
            .flatMap(own -> own.values().stream())
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return convertOrReport(rollup, () -> total, unbounded(rollup.type()));
  }

  /** A field that fails for want of erased values is absent, even if it is required. */
  private @Nullable Object deriveOrReport(Computation.Derive derive, Row row, Field field) {
    try {
      return FieldValueConverter.convert(
          field.type(), evaluateDerived(derive, row, field), language);
    } catch (ExpressionFailure | InvalidValue | StepBudget.Exhausted failure) {
      if (!program.personal().looksErased(row, field)) {
        onFailure.accept(field, requireNonNull(failure.getMessage()));
      }
      return null;
    }
  }

  private @Nullable Object evaluateDerived(Computation.Derive derive, Row row, Field field) {
    EvaluationScope scope = scope("self", row, params(row.entity(), field));
    Object value =
        field.required()
            ? derive.expression().evaluate(scope)
            : evaluateUnlessAbsent(derive.expression(), scope);
    if (value == null && field.required()) {
      throw new InvalidValue("is required");
    }
    return value;
  }

  /** Null if the expression needs a field that is absent. */
  private @Nullable Object evaluateUnlessAbsent(Expression expression, EvaluationScope scope) {
    try {
      return expression.evaluate(scope);
    } catch (ExpressionFailure failure) {
      if (failure.isAbsentField() && language.isAtLeast(LanguageVersion.V2)) {
        return null;
      }
      throw failure;
    }
  }

  private boolean meets(Expression where, Row member, Map<String, Object> params, Field field) {
    return Objects.equals(
        true,
        convertOrReport(
            field,
            () -> evaluateUnlessAbsent(where, scope("item", member, params)),
            FieldType.Plain.BOOLEAN));
  }

  private void contribute(
      Map<InstanceKey, Map<String, BigDecimal>> differences,
      QualifiedField name,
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
    if (parentId == null
        || amount == null
        || (rollup.condition() != null
            && member.get(member.entity().field(rollup.condition())) == null)) {
      return;
    }
    Expression where = rollup.where();
    if (where == null || meets(where, member, params(parent, field), field)) {
      differences
          .computeIfAbsent(
              new InstanceKey(parent.name(), (String) parentId), key -> new LinkedHashMap<>())
          .merge(field.name(), sign.apply(FieldValueConverter.decimal(amount)), BigDecimal::add);
    }
  }

  private void updateParent(
      RowStore rows,
      InstanceKey key,
      Map<String, BigDecimal> amounts,
      List<Extreme> extremes,
      @Nullable Row before,
      Row after) {
    amounts.values().removeIf(amount -> amount.signum() == 0);
    Row parent =
        amounts.isEmpty() && extremes.isEmpty()
            ? null
            : rows.find(program.entity(key.entity()), key.id()).orElse(null);
    if (parent == null || parent.deleted()) {
      return;
    }
    @Nullable Object[] values = parent.values();
    amounts.forEach(
        (name, amount) -> {
          Field field = parent.entity().field(name);
          BigDecimal total =
              FieldValueConverter.decimal(requireNonNullElse(parent.get(field), 0L)).add(amount);
          values[field.slot()] = convertOrReport(field, () -> total, unbounded(field.type()));
        });
    for (Extreme extreme : extremes) {
      Field field = extreme.field();
      Object value = extreme.update(rows, parent, before, after);
      values[field.slot()] = convertOrReport(field, () -> value, unbounded(field.type()));
    }
    Row updated = parent.with(parent.version(), values);
    if (!amounts.isEmpty() || !updated.equals(parent)) {
      write(rows, parent, updated);
    }
  }

  private static FieldType unbounded(FieldType type) {
    if (type instanceof FieldType.Decimal decimal) {
      return new FieldType.Decimal(decimal.scale(), null, null);
    }
    return type instanceof FieldType.Whole ? new FieldType.Whole(null, null) : type;
  }

  private @Nullable Object convertOrReport(
      Field field, Supplier<@Nullable Object> value, FieldType type) {
    try {
      return FieldValueConverter.convert(type, value.get(), language);
    } catch (ExpressionFailure | InvalidValue | StepBudget.Exhausted failure) {
      onFailure.accept(field, requireNonNull(failure.getMessage()));
      return null;
    }
  }

  private EvaluationScope scope(String name, Row row, Map<String, Object> params) {
    return new OwnFieldsScope(program, name, row, params, new StepBudget(MAX_STEPS), language);
  }

  private static Map<String, Object> params(Entity owner, Field field) {
    return requireNonNull(owner.facets().get(field.facet())).params();
  }
}

package dev.docket.internal.action.instance;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.action.state.ComputedFields;
import dev.docket.internal.action.state.OwnFieldsScope;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValueConverter;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.ChoiceMapping;
import dev.docket.internal.deployment.FieldMigration;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.deployment.ValueConversion;
import dev.docket.internal.json.InvalidValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Works out the values that a deployment gives to an instance. It writes nothing. */
public final class InstanceMigrator {
  private final Program current;
  private final Program next;
  private final Map<Integer, List<FieldMigration>> migrations;
  private final ComputedFields computed;
  private final Map<List<String>, ChoiceMapping> choices = new HashMap<>();

  public InstanceMigrator(SchemaEvolution evolution) {
    current = evolution.current();
    next = evolution.next();
    migrations = evolution.migrations();
    computed = new ComputedFields(next.blueprint(), (field, cause) -> {});
  }

  /** Whether the migration reads the next program's row, and so must follow all the others. */
  public static boolean freezesNewField(FieldMigration migration) {
    return migration instanceof FieldMigration.Frozen && migration.was() == null;
  }

  /**
   * The next program's row with the stored values that follow from the old one.
   *
   * @param before the old row's tenant, under the program in force
   * @param onFailure told which field has no value, and why
   */
  public Row migrate(State before, Row old, Row held, BiConsumer<Field, String> onFailure) {
    @Nullable Object[] values = held.values();
    Row row =
        held.with(held.version(), values); // Shares the array: a freeze sees a migrated state.
    for (FieldMigration migration : migrationsOf(held)) {
      Field field = migration.field();
      try {
        if (migration instanceof FieldMigration.Evaluated evaluated) {
          values[field.slot()] = null;
          values[field.slot()] = evaluate(evaluated, before, old, held.entity());
        } else if (migration instanceof FieldMigration.Converted converted) {
          values[field.slot()] = null;
          values[field.slot()] = convert(field, old, converted.was());
        } else if (migration instanceof FieldMigration.Frozen frozen && frozen.was() != null) {
          boolean inState = frozen.freeze().isInState(row);
          Field kept = held.entity().field(frozen.freeze().kept());
          frozen
              .freeze()
              .set(
                  held.entity(),
                  values,
                  inState,
                  inState ? convert(kept, old, frozen.was()) : null);
        }
      } catch (InvalidValue invalid) {
        onFailure.accept(field, "The field's new value " + invalid.getMessage() + ".");
      } catch (ExpressionFailure
          | StepBudget.Exhausted
          | DecisionLimits.ExceededException failure) {
        onFailure.accept(
            field,
            "'migrate' fails: " + requireNonNull(failure.getMessage()).replaceFirst("\\.?$", "."));
      }
    }
    return row;
  }

  /** The row with each new computed field frozen at its value, if the state calls for that. */
  public Row freezeNewFields(Row held) {
    @Nullable Object[] values = held.values();
    for (FieldMigration migration : migrationsOf(held)) {
      if (migration instanceof FieldMigration.Frozen frozen
          && frozen.was() == null
          && !frozen.revived()) {
        frozen.freeze().set(held.entity(), values, false, null);
      }
    }
    return computed.freeze(held.with(held.version(), values));
  }

  private List<FieldMigration> migrationsOf(Row held) {
    return migrations.getOrDefault(next.codec(held.entity()).id(), List.of());
  }

  private ChoiceMapping choices(Entity entity, Field was) {
    return choices.computeIfAbsent(
        List.of(entity.name(), was.name()), key -> new Renames(current, next).choices(entity, was));
  }

  private @Nullable Object convert(Field field, Row old, Field was) {
    Object value =
        ValueConversion.convert(
            field.type(), choices(old.entity(), was).renameExactly(old.get(was)));
    if (value != null) {
      field.type().check(value);
    } else if (field.required() && !current.blueprint().personal().looksErased(old, was)) {
      throw new InvalidValue("is required");
    }
    return value;
  }

  /**
   * An instance that has none of the values that the expression reads gets no value, nor does an
   * erased one.
   */
  private @Nullable Object evaluate(
      FieldMigration.Evaluated migration, State before, Row old, Entity entity) {
    Field field = migration.field();
    var budget = new StepBudget(DecisionLimits.STEPS);
    var workspace =
        new Workspace(current.blueprint(), LanguageVersion.LATEST, before, budget, Trace.OFF);
    var view =
        InstanceView.at(
            workspace, workspace.timeline(old.entity(), old.id()), InstanceTimeline.NOW);
    var constants =
        new OwnFieldsScope(
            next.blueprint(),
            "",
            old,
            requireNonNull(entity.facets().get(field.facet())).params(),
            budget,
            LanguageVersion.LATEST);
    Object value;
    try {
      value =
          FieldValueConverter.convert(
              field.type(),
              migration.expression().evaluate(new ScopeBinding(constants, "old", view)));
    } catch (ExpressionFailure failure) {
      if (failure.isErasedField()
          && !next.blueprint().personal().subjects(entity, field).isEmpty()) {
        return null;
      }
      if (!failure.isAbsentField()
          || migration.expression().pathsFrom("old").stream()
              .anyMatch(path -> isPresent(view, path))) {
        throw failure;
      }
      value = null;
    }
    if (field.required()
        && (value == null
            || (value instanceof String text
                && UnicodeText.isBlank(text)
                && !text.equals(field.defaultValue())))) {
      throw new InvalidValue("is required");
    }
    return value;
  }

  private static boolean isPresent(@Nullable Object value, List<String> path) {
    return (value instanceof Struct struct && !path.isEmpty())
        ? isPresent(struct.field(path.get(0)), path.subList(1, path.size()))
        : value != null;
  }
}

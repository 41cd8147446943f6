package dev.docket.internal.action.state;

import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Row;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scope of an expression that reads one instance's own fields, under {@code name}, beside
 * {@code config} and {@code params}.
 */
public record OwnFieldsScope(
    EffectiveBlueprint program,
    String name,
    Row row,
    Map<String, Object> params,
    StepBudget budget,
    LanguageVersion language)
    implements EvaluationScope {
  /** A scope under the latest version of the language. */
  public OwnFieldsScope(
      EffectiveBlueprint program,
      String name,
      Row row,
      Map<String, Object> params,
      StepBudget budget) {
    this(program, name, row, params, budget, LanguageVersion.LATEST);
  }

  @Override
  public @Nullable Object variable(String variable) {
    if (variable.equals(name)) {
      return new OwnFields(row);
    }
    return switch (variable) {
      case "config" -> (Struct) program.config()::get;
      case "params" -> (Struct) params::get;
      default -> null;
    };
  }

  private record OwnFields(Row row) implements InstanceStruct {
    @Override
    public InstanceKey key() {
      return row.key();
    }

    @Override
    public @Nullable Object field(String name) {
      if (name.equals("id")) {
        return row.id();
      }
      if (name.equals("version")) {
        return row.version();
      }
      Field field = row.entity().field(name);
      Object value = row.get(field);
      return field.type() instanceof FieldType.Ref ref && value instanceof String id
          ? new RefTarget(new InstanceKey(ref.to(), id))
          : value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return sameInstance(other);
    }

    @Override
    public int hashCode() {
      return key().hashCode();
    }
  }

  /** The target of a ref. Only its id can be read in this scope. */
  private record RefTarget(InstanceKey key) implements InstanceStruct {
    @Override
    public @Nullable Object field(String name) {
      return name.equals("id") ? key.id() : null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return sameInstance(other);
    }

    @Override
    public int hashCode() {
      return key.hashCode();
    }
  }
}

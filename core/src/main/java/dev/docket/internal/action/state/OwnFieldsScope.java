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

  private static final class OwnFields extends InstanceStruct {
    private final Row row;

    OwnFields(Row row) {
      super(row.key());
      this.row = row;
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
  }

  /** The target of a ref. Only its id can be read in this scope. */
  private static final class RefTarget extends InstanceStruct {
    RefTarget(InstanceKey key) {
      super(key);
    }

    @Override
    public @Nullable Object field(String name) {
      return name.equals("id") ? key().id() : null;
    }
  }
}

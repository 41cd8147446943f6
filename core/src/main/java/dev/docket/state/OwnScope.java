package dev.docket.state;

import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.expression.Fuel;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.Scope;
import dev.docket.expression.Struct;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scope of an expression that reads one instance's own fields, under {@code name}, beside
 * {@code config} and {@code params}.
 */
public record OwnScope(
    EffectiveBlueprint program,
    String name,
    Row row,
    Map<String, Object> params,
    Fuel fuel,
    LanguageVersion language)
    implements Scope {
  /** A scope under the latest version of the language. */
  public OwnScope(
      EffectiveBlueprint program, String name, Row row, Map<String, Object> params, Fuel fuel) {
    this(program, name, row, params, fuel, LanguageVersion.LATEST);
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
          ? new Named(new InstanceKey(ref.to(), id))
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
  private record Named(InstanceKey key) implements InstanceStruct {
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

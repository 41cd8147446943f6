package dev.docket.internal.action.decision.context;

import dev.docket.internal.blueprint.expression.Struct;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed payload, or one row of it. A name that maps to null was sent to clear a field. */
public record InputValues(Map<String, @Nullable Object> values) implements Struct {
  static final InputValues NONE = new InputValues(Map.of());

  @Override
  public @Nullable Object field(String name) {
    return values.get(name);
  }
}

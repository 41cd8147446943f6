package dev.docket.internal.blueprint.expression;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value with named fields, read on demand. Two that stand for the same instance are equal. */
public interface Struct {
  /** The field's value, or null where it is absent. */
  @Nullable Object field(String name);

  /** Whether the field is absent because it was erased. */
  default boolean isErased(String name) {
    return false;
  }

  /** The id, if this stands for an instance. */
  default Optional<String> instanceId() {
    return Optional.empty();
  }
}

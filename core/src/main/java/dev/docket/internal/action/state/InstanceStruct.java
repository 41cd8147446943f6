package dev.docket.internal.action.state;

import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.InstanceKey;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An instance as an expression reads it. Implementations are equal by key, and hash as their key
 * does.
 */
public interface InstanceStruct extends Struct {
  InstanceKey key();

  @Override
  default Optional<String> instanceId() {
    return Optional.of(key().id());
  }

  default boolean sameInstance(@Nullable Object other) {
    return other instanceof InstanceStruct instance && key().equals(instance.key());
  }
}

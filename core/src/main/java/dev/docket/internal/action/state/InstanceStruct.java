package dev.docket.internal.action.state;

import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.InstanceKey;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An instance as an expression reads it. Two are equal if they have the same key, whatever their
 * classes, which is how {@code ==} compares instances.
 */
public abstract class InstanceStruct implements Struct {
  private final InstanceKey key;

  protected InstanceStruct(InstanceKey key) {
    this.key = key;
  }

  public final InstanceKey key() {
    return key;
  }

  @Override
  public final boolean isInstanceOf(String entity) {
    return key.entity().equals(entity);
  }

  @Override
  public final Optional<String> instanceId() {
    return Optional.of(key.id());
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof InstanceStruct instance && key.equals(instance.key);
  }

  @Override
  public final int hashCode() {
    return key.hashCode();
  }
}
